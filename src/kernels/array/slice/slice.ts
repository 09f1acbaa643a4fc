import { wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  capacityOf,
  ELEMENT_COST,
  type ElementType,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import sliceWgsl from './slice.wgsl';
import { sliceOnHost } from './slice-cpu.js';

/** The elements that JavaScript's `slice` would give. */
export function sliceArray<Type extends ElementType>(
  array: ArrayNodes<Type>,
  from: number,
  to: number,
): ArrayNodes<Type> {
  const most = capacityOf(array);
  const [start, end] = [from, to].map((index) => Math.max(-most, Math.min(most, Math.trunc(index))));
  const [first, last] = [start, end].map((index) => (index < 0 ? index + most : index));
  // Only a slice that starts from the end and ends from the start can grow as the array gets shorter.
  const capacity = array.count && start < 0 && end >= 0 ? Math.min(-start, end) : Math.max(0, last - first);
  const input = new ArrayInput(array);
  const [elements, count] = wholeNodes([bufferOf(4 * capacity), bufferOf(4)], {
    name: 'slice',
    inputs: input.inputs,
    cost: ELEMENT_COST,
    gpu(pass) {
      const all = input.onDevice(pass);
      const [result, resultCount] = pass.outputs;
      pass.dispatch(
        { label: 'slice', modules: [sliceWgsl], workgroup: ARRAY_LINE },
        // An empty slice has one thread, which writes its length.
        { threads: [Math.max(1, capacity / 4)] },
        { source: all.source, elementCount: elementCountOf(all), result, resultCount, start, end },
      );
    },
    cpu: (pass) => sliceOnHost(pass, input.onHost(pass).subarray(start, end)),
  });
  return { ...array, elements, count: array.count && count };
}
