import { viewAs } from '../../core/memory.js';
import { Input, wholeNodes } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import { pairedWith } from '../pair/pair.js';
import { measureChunks } from '../reduce/reduce.js';
import { type Terms, type TileShape, termsOf, termsWgsl, tileCount } from '../reduce/terms.js';
import { recordTileSums, runningTotals, sumBeforeTileWgsl } from '../scan/scan.js';
import {
  ArrayInput,
  type ArrayNodes,
  chunkCount,
  chunkOf,
  ELEMENT_COST,
  ELEMENT_TYPES,
  type ElementType,
} from '../shared/array.js';
import compactWgsl from './compact.wgsl';

/** The quickest on an H100, and the most that fits in WebGPU's default workgroup memory. */
const COMPACT_TILE: TileShape = { threads: 256, vectors: 3 };

/** For each set of four flags, the byte shuffle that moves the kept elements to the front of a vector. */
const SHUFFLES = Uint32Array.from({ length: 64 }, (_, index) => {
  const keptLanes = [0, 1, 2, 3].filter((lane) => (index >> 2) & (1 << lane));
  return 0x03020100 + 0x04040404 * (keptLanes[index & 3] ?? 0);
});

const compactShader = defineShader('compact', (terms: Terms) => [
  termsWgsl(terms),
  sumBeforeTileWgsl(terms),
  constants({ ELEMENTS_PER_THREAD: 4 * terms.vectors }),
  compactWgsl,
]);

/** The elements whose flag is not 0, in their order. */
export function compactArray<Type extends ElementType>(array: ArrayNodes<Type>, flags: ArrayNodes): ArrayNodes<Type> {
  const paired = pairedWith(flags, array);
  const [values, marks] = [new Input(array.elements), new ArrayInput(paired)];
  const [elements, count] = wholeNodes([array.elements.type, bufferOf(4)], {
    name: 'compact',
    inputs: [values, ...marks.inputs],
    cost: 3 * ELEMENT_COST,
    gpu(pass) {
      const [result, resultCount] = pass.outputs;
      const terms = termsOf('count', flags.type, COMPACT_TILE, pass.traits);
      const source = marks.onDevice(pass);
      const bindings = { ...recordTileSums(pass, source, terms), values, result, resultCount };
      pass.dispatch(compactShader(terms), { workgroups: [tileCount(source, terms)] }, bindings);
    },
    async cpu(pass) {
      const words = marks.onHost(pass);
      const [result, resultCount, source] = [...pass.outputs, pass.input(values)].map((it) => viewAs(Uint32Array, it));
      const starts = runningTotals(await measureChunks(pass, words, flags.type, 'count'));
      resultCount[0] = starts[starts.length - 1];
      await pass.run(chunkCount(words), 3 * ELEMENT_COST * words.length, (task, index) => {
        const chunk = chunkOf(words, index);
        const to = task.write(result.subarray(starts[index], starts[index + 1]));
        const from = [chunkOf(source, index), chunk, SHUFFLES].map((data) => task.read(data));
        task.call('compactElements', to, ...from, chunk.length, ELEMENT_TYPES.indexOf(flags.type));
      });
    },
  });
  return { type: array.type, elements, count, pairing: paired.pairing };
}
