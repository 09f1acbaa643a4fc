import * as wasm from '../../../generated/entries.js';
import { Input, sourceNode, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  boundOf,
  chunkCount,
  chunkOf,
  ELEMENT_COST,
  elementCountOf,
  elementsOf,
} from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE, stridingWorkgroups } from '../../../kernel-kit/workgroup/workgroups.js';
import { addCounts, localCounters } from '../../histogram/count/histogram.js';
import arrayHistogramWgsl from './array-histogram.wgsl';
import { type Bins, binTable } from './bins.js';

const COST = 4 * ELEMENT_COST;

/** How many elements lie in each bin. Those outside the range, and NaN, are not counted. */
export function countElements(array: ArrayNodes, range: Bins): ArrayNodes<'u32'> {
  const { type, pairing } = array;
  const { bins } = range;
  const { firstKey, lastKeys, binsPerHalf } = binTable(type, range);
  const input = new ArrayInput(array);
  const table = new Input(sourceNode(bufferOf(4 * bins), lastKeys));
  const [elements] = wholeNodes([bufferOf(4 * bins)], {
    name: 'array histogram',
    inputs: [...input.inputs, table],
    cost: COST,
    gpu(pass) {
      const [counts] = pass.outputs;
      const counted = input.onDevice(pass);
      const binning = { bins, firstKey, lastKey: lastKeys[bins - 1], lastKeys: table, binsPerHalf };
      const constants = { ...elementsOf(type), LOCAL_COUNTERS: localCounters(1, bins) };
      pass.clear(counts);
      pass.dispatch(
        { label: 'array histogram', modules: [arrayHistogramWgsl], workgroup: ARRAY_LINE, constants },
        { exactly: [stridingWorkgroups(boundOf(counted) / 4, ARRAY_LINE), 1, 1] },
        { source: counted.source, elementCount: elementCountOf(counted), counts, ...binning },
      );
    },
    async cpu(pass) {
      const words = input.onHost(pass);
      const parts = Array.from({ length: chunkCount(words) }, () => new Uint8Array(4 * bins));
      await pass.run(parts.length, COST * words.length, (task, index) => {
        const chunk = chunkOf(words, index);
        const binning = { lastKeys: task.read(lastKeys), bins, firstKey, binsPerHalf };
        const counts = task.write(parts[index]);
        task.call(wasm.countElements({ counts, elements: task.read(chunk), count: chunk.length, type, ...binning }));
      });
      const total = pass.outputs[0].fill(0);
      for (const part of parts) addCounts(total, part);
    },
  });
  return { type: 'u32', elements, pairing };
}
