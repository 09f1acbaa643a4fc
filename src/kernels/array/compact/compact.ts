import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { DeviceBuffer, type GpuPass } from '../../../graph/gpu-pass.js';
import { Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  chunkCount,
  chunkOf,
  type DeviceArray,
  ELEMENT_COST,
  type ElementType,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import { pairedWith } from '../pair/pair.js';
import { measureChunks } from '../reduce/reduce.js';
import { shaderOfTerms, type TileShape, termsOf, tileCount } from '../reduce/terms.js';
import { recordTileSums, runningTotals } from '../scan/scan.js';
import compactWgsl from './compact.wgsl';
import packFlagsWgsl from './pack-flags.wgsl';

/** A tile lies in workgroup memory. On an H100, 3 vectors take 8% longer than 2, and 4 take 20% longer. */
const COMPACT_TILE: TileShape = { threads: 256, vectors: 2 };

/** For each set of four flags, the byte shuffle that moves the kept elements to the front of a vector. */
const SHUFFLES = Uint32Array.from({ length: 64 }, (_, index) => {
  const keptLanes = [0, 1, 2, 3].filter((lane) => (index >> 2) & (1 << lane));
  return 0x03020100 + 0x04040404 * (keptLanes[index & 3] ?? 0);
});

/** The elements whose flag is not 0, in their order. */
export function compactArray<Type extends ElementType>(array: ArrayNodes<Type>, flags: ArrayNodes): ArrayNodes<Type> {
  const paired = pairedWith(flags, array);
  const [values, marks] = [new Input(array.elements), new ArrayInput(paired)];
  const [elements, count] = wholeNodes([array.elements.type, bufferOf(4)], {
    name: 'compact',
    inputs: [values, ...marks.inputs],
    cost: 3 * ELEMENT_COST,
    gpu: (pass) => recordCompact(pass, pass.buffer(values), marks.onDevice(pass)),
    async cpu(pass) {
      const words = marks.onHost(pass);
      const [result, resultCount, source] = [...pass.outputs, pass.input(values)].map((it) => viewAs(Uint32Array, it));
      const starts = runningTotals(await measureChunks(pass, words, flags.type, 'count'));
      resultCount[0] = starts[starts.length - 1];
      await pass.run(chunkCount(words), 3 * ELEMENT_COST * words.length, (task, index) => {
        const chunk = chunkOf(words, index);
        const to = task.write(result.subarray(starts[index], starts[index + 1]));
        const from = {
          elements: task.read(chunkOf(source, index)),
          flags: task.read(chunk),
          shuffles: task.read(SHUFFLES),
        };
        task.call(wasm.compactElements({ result: to, ...from, count: chunk.length, flagType: flags.type }));
      });
    },
  });
  return { type: array.type, elements, count, pairing: paired.pairing };
}

function recordCompact(pass: GpuPass, source: DeviceBuffer, flags: DeviceArray): void {
  const [result, resultCount] = pass.outputs;
  const tiles = tileCount(flags, COMPACT_TILE);
  const grid = { workgroups: [tiles] } as const;
  const flagBits = new DeviceBuffer('flag bits', (tiles * COMPACT_TILE.threads * COMPACT_TILE.vectors) / 2);
  const totals = new DeviceBuffer('tile totals', 4 * tiles);
  const shared = { elementCount: elementCountOf(flags), flagBits };
  const flagTerms = termsOf('count', flags.type, COMPACT_TILE, pass.traits);
  pass.dispatch(shaderOfTerms('pack flags', packFlagsWgsl, flagTerms), grid, {
    ...shared,
    source: flags.source,
    totals,
  });
  const tileSums = recordTileSums(pass, tiles, () => ({ type: 'u32', source: totals, length: tiles }));
  // The terms of a u32 sum are the elements' own bits, whatever their type.
  const bitTerms = termsOf('sum', 'u32', COMPACT_TILE, pass.traits);
  pass.dispatch(shaderOfTerms('compact', compactWgsl, bitTerms), grid, {
    ...shared,
    source,
    tileSums,
    result,
    resultCount,
  });
}
