import * as wasm from '../../../generated/entries.js';
import type { FrameState } from '../../../graph/frame-state.js';
import { type BufferNode, type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import type { TableSmoothing } from '../../histogram/count/from-counts.js';
import { levelCount } from '../../histogram/count/histogram.js';
import followSceneWgsl from './follow-scene.wgsl';

/** Moves a table towards each frame's own, with a time constant of `smoothMs`, and all the way at a cut. */
export function followScene(name: string, image: ImageNode, smoothMs: number, state: FrameState): TableSmoothing {
  return (counts, table) => {
    if (smoothMs === 0) return table;
    // A grey's table must be alike in all channels, so it cannot start from a colour picture's.
    const key = `${name} ${counts.type.byteLength} ${image.type.gray}`;
    let lastCounts = counts;
    const heldCounts = state.carry(`${key} counts`, image, counts, (previous) => {
      lastCounts = previous ?? counts;
      return counts;
    });
    const levels = levelCount(image.type.format);
    const keeps = Math.exp(-state.elapsedMs / smoothMs);
    return state.carry(key, image, table, (last) =>
      last ? follow([heldCounts, lastCounts, table, last], levels, keeps) : table,
    );
  };
}

function follow(nodes: readonly BufferNode[], levels: number, keeps: number): BufferNode {
  const inputs = nodes.map((node) => new Input(node));
  const [counts, lastCounts, table, lastTable] = inputs;
  const channels = counts.node.type.byteLength / (4 * levels);
  const settings = { levels, channels, entries: table.node.type.byteLength / 4, keeps };
  return wholeNodes([table.node.type], {
    name: 'follow scene',
    inputs,
    cost: 16,
    gpu(pass) {
      const shader = { label: 'follow scene', modules: [followSceneWgsl], workgroup: ARRAY_LINE };
      const buffers = { counts, lastCounts, table, lastTable, result: pass.outputs[0] };
      pass.dispatch(shader, { exactly: [1, 1, 1] }, { ...settings, ...buffers });
    },
    cpu: (pass) =>
      pass.run(1, 0, (task) => {
        const [counts, lastCounts, table, lastTable] = inputs.map((input) => task.read(pass.input(input)));
        const result = task.write(pass.outputs[0]);
        task.call(wasm.followScene({ ...settings, counts, lastCounts, table, lastTable, result }));
      }),
  })[0];
}
