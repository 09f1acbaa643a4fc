import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import { type Bindings, DeviceBuffer, type GpuPass } from '../../../graph/gpu-pass.js';
import { wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  chunkCount,
  chunkOf,
  type DeviceArray,
  ELEMENT_ARRAYS,
  ELEMENT_COST,
  ELEMENT_RANGES,
  type ElementType,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import reduceWgsl from './reduce.wgsl';
import { type Measure, shaderOfTerms, type Terms, type TileShape, termsOf, tileCount } from './terms.js';

export type Reduction = 'sum' | 'min' | 'max';

/** On an H100, anything from 4 to 16 vectors reads at the speed of memory. */
export const REDUCE_TILE: TileShape = { threads: 256, vectors: 8 };

/** An array of one element. The minimum of no elements is the type's largest value, and the maximum its smallest. */
export function reduceArray<Type extends ElementType>(array: ArrayNodes<Type>, reduction: Reduction): ArrayNodes<Type> {
  const { type, pairing } = array;
  const input = new ArrayInput(array);
  const [elements] = wholeNodes([bufferOf(4)], {
    name: `reduce ${reduction}`,
    inputs: input.inputs,
    cost: ELEMENT_COST,
    gpu(pass) {
      const terms = termsOf(reduction, type, REDUCE_TILE, pass.traits);
      let level = input.onDevice(pass);
      const addsToOneTotal = reduction === 'sum' && type !== 'f32';
      if (addsToOneTotal) pass.clear(pass.outputs[0]);
      else while (tileCount(level, terms) > 1) level = recordTileTotals(pass, level, terms);
      recordTiles(pass, level, terms, { totals: pass.outputs[0], addsToOneTotal });
    },
    async cpu(pass) {
      const totals = await measureChunks(pass, input.onHost(pass), type, reduction);
      const [least, most] = ELEMENT_RANGES[type];
      const merge = {
        sum: () => totals.reduce((sum, total) => sum + total, 0),
        min: () => Math.min(most, ...totals),
        max: () => Math.max(least, ...totals),
      };
      viewAs<Record<number, number>>(ELEMENT_ARRAYS[type], pass.outputs[0])[0] = merge[reduction]();
    },
  });
  return { type, elements, pairing };
}

/** Records one level of the tree, and gives the array that has an element for each tile. */
export function recordTileTotals(pass: GpuPass, array: DeviceArray, terms: Terms): DeviceArray {
  const tiles = tileCount(array, terms);
  const totals = new DeviceBuffer('tile totals', 4 * tiles);
  recordTiles(pass, array, terms, { totals, addsToOneTotal: false });
  return { type: array.type, source: totals, length: tiles };
}

function recordTiles(pass: GpuPass, array: DeviceArray, terms: Terms, output: Bindings): void {
  const tiles = tileCount(array, terms);
  const bindings = { source: array.source, elementCount: elementCountOf(array), tileCount: tiles, ...output };
  pass.dispatch(shaderOfTerms('reduce', reduceWgsl, terms), { workgroups: [tiles] }, bindings);
}

/** The measure of each chunk, on the CPU. */
export async function measureChunks(
  pass: CpuPass,
  words: Uint32Array,
  type: ElementType,
  measure: Measure,
): Promise<Float64Array> {
  const totals = new Float64Array(chunkCount(words));
  await pass.run(totals.length, ELEMENT_COST * words.length, (task, index) => {
    const chunk = chunkOf(words, index);
    const [total, elements] = [task.write(totals.subarray(index, index + 1)), task.read(chunk)];
    task.call(wasm.measureElements({ total, elements, count: chunk.length, type, measure }));
  });
  return totals;
}
