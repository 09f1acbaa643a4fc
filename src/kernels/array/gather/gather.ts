import { wholeNodes } from '../../../graph/nodes.js';
import {
  ArrayInput,
  type ArrayNodes,
  capacityOf,
  ELEMENT_COST,
  type ElementType,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import { pairedWith } from '../pair/pair.js';
import gatherWgsl from './gather.wgsl';
import { gatherOnHost } from './gather-cpu.js';

/** A scattered load fetches a whole line of the cache. */
const GATHER_COST = 8 * ELEMENT_COST;

/** The element at each of the indices, which are integers, or 0 for one that is out of range. */
export function gatherArray<Type extends ElementType>(array: ArrayNodes<Type>, indices: ArrayNodes): ArrayNodes<Type> {
  const [values, places] = [new ArrayInput(array), new ArrayInput(indices)];
  const [elements] = wholeNodes([indices.elements.type], {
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
  });
  // The two lengths need not agree, but a mistake on the way to either array is still reported.
  const { pairing } = array.pairing ? pairedWith(indices, { ...indices, pairing: array.pairing }) : indices;
  return { type: array.type, elements, count: indices.count, pairing };
}
