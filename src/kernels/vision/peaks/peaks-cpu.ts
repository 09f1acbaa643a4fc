import { viewAs } from '../../../core/memory.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { CHUNK_LENGTH } from '../../../kernel-kit/array/array.js';
import { momentsIn } from '../../histogram/stats/stats.js';
import type { PeakLimits } from './peaks.js';

/** It runs on the calling thread: most pixels take one comparison, which is less than a task's copies would. */
export async function listPeaksOnHost(
  pass: CpuPass,
  source: Input<ImageType>,
  moments: Input,
  { least, share }: PeakLimits,
): Promise<void> {
  const { width, height } = source.node.type;
  const values = viewAs(Float32Array, pass.input(source));
  const threshold = Math.max(least, Math.fround(Math.fround(share) * momentsIn(pass.input(moments)).most[0]));
  const [indices, heights] = [viewAs(Uint32Array, pass.outputs[0]), viewAs(Float32Array, pass.outputs[0])];
  const isUnder = (at: number, value: number): boolean =>
    values[at - 1] <= value && values[at] <= value && values[at + 1] <= value;
  const rows = Math.ceil(CHUNK_LENGTH / width);
  let count = 0;
  await pass.run(Math.ceil(height / rows), 0, (_, band) => {
    for (let y = Math.max(1, band * rows); y < Math.min(height - 1, (band + 1) * rows); y++) {
      for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
        const value = values[at];
        if (!(value > threshold && isUnder(at, value) && isUnder(at - width, value) && isUnder(at + width, value)))
          continue;
        indices[2 * count] = at;
        heights[2 * count++ + 1] = value;
      }
    }
  });
  viewAs(Uint32Array, pass.outputs[1])[0] = count;
}
