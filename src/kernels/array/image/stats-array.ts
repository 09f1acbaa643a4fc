import { viewAs } from '../../../core/memory.js';
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { ArrayNodes } from '../../../kernel-kit/array/array.js';
import { momentsIn } from '../../histogram/stats/stats.js';
import statsArrayWgsl from './stats-array.wgsl';

/** An image's moments as sixteen floats: the minimum of each channel, then the maxima, means and deviations. */
export function momentsToArray(measured: BufferNode): ArrayNodes<'f32'> {
  const moments = new Input(measured);
  const [elements] = wholeNodes([bufferOf(64)], {
    name: 'stats to array',
    inputs: [moments],
    cost: 1,
    gpu: (pass) =>
      pass.dispatch(
        { label: 'stats to array', modules: [statsArrayWgsl] },
        { exactly: [1, 1, 1] },
        { moments, result: pass.outputs[0] },
      ),
    async cpu(pass) {
      const { least, most, mean, squares, count } = momentsIn(pass.input(moments));
      const deviations = Array.from(squares, (sum) => Math.sqrt(sum / Math.max(1, count[0])));
      viewAs(Float32Array, pass.outputs[0]).set([...least, ...most, ...mean, ...deviations]);
    },
  });
  return { type: 'f32', elements };
}
