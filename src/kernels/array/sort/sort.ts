import { viewAs } from '../../../core/memory.js';
import { Input, wholeNodes } from '../../../graph/nodes.js';
import { ArrayInput, type ArrayNodes, type ElementType } from '../../../kernel-kit/array/array.js';
import { pairedWith } from '../pair/pair.js';
import { recordSort } from './radix-passes.js';
import { sortOnHost } from './sort-cpu.js';

/** For each element, on a GPU. */
const SORT_COST = 128;

/**
 * The elements in the ascending order of `keys`, and those with equal keys in the order that they had. Where the keys
 * are u32 that are known to fit in fewer `keyBits`, the GPU makes fewer passes.
 */
export function sortArray<Type extends ElementType>(
  array: ArrayNodes<Type>,
  keys: ArrayNodes = array,
  keyBits = 32,
): ArrayNodes<Type> {
  const paired = pairedWith(keys, array);
  const order = new ArrayInput(paired);
  const values = keys === array ? undefined : new Input(array.elements);
  const [elements] = wholeNodes([array.elements.type], {
    name: values ? 'sort by keys' : 'sort',
    inputs: values ? [...order.inputs, values] : order.inputs,
    cost: SORT_COST,
    gpu(pass) {
      recordSort(pass, order.onDevice(pass), values && pass.buffer(values), pass.outputs[0], Math.max(1, keyBits));
    },
    cpu(pass) {
      const words = order.onHost(pass);
      const cut = (bytes: Uint8Array): Uint32Array => viewAs(Uint32Array, bytes).subarray(0, words.length);
      return sortOnHost(pass, keys.type, values ? [words, cut(pass.input(values))] : [words], cut(pass.outputs[0]));
    },
  });
  return { ...paired, type: array.type, elements };
}
