import * as wasm from '../../../generated/entries.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import dipsWgsl from './dips.wgsl';

/** There are few lines, so small workgroups spread them over more of a card. */
const LINES: WorkgroupShape = [32, 1];

/**
 * Raises each channel of a small u8 image to the least of the greatest values to its left, to its right, above and below.
 * That fills whatever has lighter pixels on all four sides. No value ends under `floor` of the greatest in its column.
 */
export function fillDips(image: ImageNode, floor: number): ImageNode {
  const source = new Input(image);
  const { type } = source.node;
  const { width, height } = type;
  /** The rows, and then the columns, of pixels that lie `pitch` to a row. */
  const sweepsOf = (pitch: number) => [
    { lines: height, between: pitch, count: width, step: 1, isFirst: 1, least: 0 },
    { lines: width, between: 1, count: height, step: pitch, isFirst: 0, least: floor },
  ];
  return wholeNodes([type], {
    name: 'fill dips',
    inputs: [source],
    cost: 32,
    gpu(pass) {
      for (const sweep of sweepsOf(4 * quadsIn(width))) {
        const shader = { label: 'fill dips', modules: [dipsWgsl], workgroup: LINES };
        pass.dispatch(shader, { threads: [sweep.lines] }, { ...sweep, source, result: pass.result });
      }
    },
    cpu: (pass) =>
      pass.run(1, 32 * width * height, (task) => {
        const images = { source: task.read(pass.input(source)), result: task.write(pass.outputs[0]) };
        for (const sweep of sweepsOf(width)) task.call(wasm.fillDips({ ...sweep, ...images }));
      }),
  })[0];
}
