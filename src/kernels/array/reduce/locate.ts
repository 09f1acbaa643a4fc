import { DeviceBuffer, type Resource, Table } from '../../../graph/gpu-pass.js';
import { type BufferNode, wholeNodes } from '../../../graph/nodes.js';
import type { BufferType } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  ELEMENT_COST,
  elementCountOf,
  elementsOf,
} from '../../../kernel-kit/array/array.js';
import locateWgsl from './locate.wgsl';
import { locateOnHost } from './locate-cpu.js';
import { REDUCE_TILE, recordTileTotals } from './reduce.js';
import { termsOf } from './terms.js';

/**
 * One u32: the index of the first element that `reduceArray` would give, or 2³² − 1 where there are none.
 * The array is read once, for a tree of its tiles' extremes. The way down again reads one tile at each level.
 */
export function locateExtreme(result: BufferType, array: ArrayNodes, measure: 'min' | 'max'): BufferNode {
  const { type } = array;
  const input = new ArrayInput(array);
  return wholeNodes([result], {
    name: `reduce arg${measure}`,
    inputs: input.inputs,
    cost: ELEMENT_COST,
    gpu(pass) {
      const terms = termsOf(measure, type, REDUCE_TILE, pass.traits);
      const levels = [input.onDevice(pass)];
      do levels.unshift(recordTileTotals(pass, levels[0], terms));
      while (levels[0].length !== 1);

      const [root, ...lower] = levels;
      const constants = { VECTORS: terms.vectors, ...elementsOf(type) };
      let tile: Resource = new Table(Uint32Array.of(0));
      for (const level of lower) {
        const place = level === lower.at(-1) ? pass.outputs[0] : new DeviceBuffer('place of the extreme', 4);
        pass.dispatch(
          { label: 'locate', modules: [locateWgsl], workgroup: [terms.threads, 1], constants },
          { exactly: [1, 1, 1] },
          { source: level.source, elementCount: elementCountOf(level), extreme: root.source, tile, place },
        );
        tile = place;
      }
    },
    cpu: (pass) => locateOnHost(pass, input.onHost(pass), type, measure),
  })[0];
}
