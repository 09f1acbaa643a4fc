import { type BufferNode, wholeNodes } from '../../../graph/nodes.js';
import type { BufferType } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  capacityOf,
  ELEMENT_COST,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import gatherWgsl from './gather.wgsl';
import { gatherOnHost } from './gather-cpu.js';

/** A scattered load fetches a whole line of the cache. */
const GATHER_COST = 8 * ELEMENT_COST;

/** The element at each of the indices, which are integers, or 0 for one that is out of range. */
export function gatherElements(type: BufferType, array: ArrayNodes, indices: ArrayNodes): BufferNode {
  const [values, places] = [new ArrayInput(array), new ArrayInput(indices)];
  return wholeNodes([type], {
    name: 'gather',
    inputs: [...values.inputs, ...places.inputs],
    cost: GATHER_COST,
    gpu(pass) {
      const [from, at] = [values.onDevice(pass), places.onDevice(pass)];
      pass.dispatch(
        { label: 'gather elements', modules: [gatherWgsl], workgroup: ARRAY_LINE },
        { threads: [capacityOf(indices) / 4] },
        {
          source: from.source,
          elementCount: elementCountOf(from),
          indices: at.source,
          indexCount: elementCountOf(at),
          result: pass.outputs[0],
        },
      );
    },
    cpu: (pass) => gatherOnHost(pass, values.onHost(pass), places.onHost(pass)),
  })[0];
}
