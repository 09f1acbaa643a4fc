// Hough's transform. A line is the points with x cos θ + y sin θ = ρ, and each foreground pixel votes, for each θ, for
// the nearest whole ρ. That is worked out in fixed point, so every backend counts the same votes.
import { areaOf } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { Table } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { planeOf } from '../../../graph/types.js';
import { ARRAY_LINE, WORKGROUP_BYTES } from '../../../kernel-kit/workgroup/workgroups.js';
import type { BitMask } from '../mask/bits.js';
import houghWgsl from './hough.wgsl';

/** Up to here, fixed point puts ρ within half a pixel of where it is. At 4K it is within a hundredth. */
export const LONGEST_HOUGH_SIDE = 16384;

/** The values of ρ that a workgroup counts. */
const WINDOW = WORKGROUP_BYTES / 4;
/** On the CPU, the angles of one task, whose counters stay in the second-level cache. */
const TASK_ANGLES = 16;
/** For each angle and word of the mask. It is that of a full mask. */
const WORD_COST = 128;

/** A plane of f32 with a row for each of `angles`, in radians, and a column for each ρ from −`reach` to `reach`. */
export function countVotes(mask: BitMask, angles: readonly number[]): { votes: ImageNode; reach: number } {
  const reach = Math.ceil(Math.hypot(mask.width, mask.height)) + 1;
  const bins = 2 * reach + 1;
  const shift = Math.min(30, Math.clz32(bins));
  const bias = (reach + 0.5) * 2 ** shift;
  const normals = Int32Array.from(
    angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]),
    (part) => Math.round(part * 2 ** shift),
  );
  const bits = new Input(mask.words, { accepts: [1] });
  const work = WORD_COST * areaOf(mask.words.type) * angles.length;
  const [votes] = wholeNodes([planeOf({ width: bins, height: angles.length }, 'f32')], {
    name: 'hough',
    inputs: [bits],
    cost: work / bins / angles.length,
    gpu(pass) {
      pass.dispatch(
        { label: 'hough', modules: [houghWgsl], workgroup: ARRAY_LINE, constants: { WINDOW } },
        { workgroups: [bins / WINDOW, angles.length] },
        { bits, normals: new Table(normals), result: pass.result, shift, bias },
      );
    },
    cpu: (pass) =>
      pass.run(Math.ceil(angles.length / TASK_ANGLES), work, (task, index) => {
        const [first, last] = [index * TASK_ANGLES, Math.min(angles.length, (index + 1) * TASK_ANGLES)];
        const result = task.write(pass.outputs[0].subarray(4 * bins * first, 4 * bins * last));
        const own = { normals: task.read(normals.subarray(2 * first, 2 * last)), angles: last - first };
        const { width, height } = mask.words.type;
        task.call(
          wasm.houghVotes({ ...own, result, bins, bits: task.read(pass.input(bits)), width, height, shift, bias }),
        );
      }),
  });
  return { votes, reach };
}
