import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { DeviceBuffer, type GpuPass, Table } from '../../../graph/gpu-pass.js';
import { wholeNodes } from '../../../graph/nodes.js';
import {
  ArrayInput,
  type ArrayNodes,
  CHUNK_LENGTH,
  chunkCount,
  chunkOf,
  type DeviceArray,
  ELEMENT_COST,
  type ElementType,
  elementCountOf,
} from '../../../kernel-kit/array/array.js';
import { measureChunks, recordTileTotals } from '../reduce/reduce.js';
import { shaderOfTerms, type TileShape, termsOf, tileCount } from '../reduce/terms.js';
import scanWgsl from './scan.wgsl';

/** Large enough that the totals of an 8K frame's worth of tiles are one tile themselves. */
const SCAN_TILE: TileShape = { threads: 256, vectors: 8 };

/** Running sums, which leave out each element itself unless they are `inclusive`. */
export function scanArray<Type extends ElementType>(array: ArrayNodes<Type>, inclusive = false): ArrayNodes<Type> {
  const input = new ArrayInput(array);
  const [elements] = wholeNodes([array.elements.type], {
    name: 'scan',
    inputs: input.inputs,
    cost: 2 * ELEMENT_COST,
    gpu: (pass) => recordScan(pass, { ...input.onDevice(pass), result: pass.outputs[0], inclusive }),
    async cpu(pass) {
      const words = input.onHost(pass);
      const result = viewAs(Uint32Array, pass.outputs[0]).subarray(0, words.length);
      const allButLast = words.subarray(0, Math.max(0, chunkCount(words) - 1) * CHUNK_LENGTH);
      const starts = runningTotals(await measureChunks(pass, allButLast, array.type, 'sum'));
      await pass.run(chunkCount(words), 2 * ELEMENT_COST * words.length, (task, index) => {
        const chunk = chunkOf(words, index);
        const [to, from] = [task.write(chunkOf(result, index)), task.read(chunk)];
        const scan = array.type === 'f32' ? wasm.scanFloats : wasm.scanWords;
        task.call(scan({ result: to, elements: from, count: chunk.length, start: starts[index], inclusive }));
      });
    },
  });
  return { ...array, elements };
}

/** The sum before each of `totals`, and then the sum of them all. */
export function runningTotals(totals: Float64Array): number[] {
  let sum = 0;
  return [0, ...totals].map((total) => (sum += total));
}

/**
 * Records a scan as a part of any pass. `result` must not be `source`.
 *
 * It reduces the tiles, scans their totals, and then scans the tiles, so it reads the array twice. A single pass that
 * looks back at earlier tiles takes a third less time on an H100, but NVIDIA's driver 580 miscompiles the integer
 * `subgroupAdd` in most forms of it, and with shuffles in its place it is little quicker than this.
 */
export function recordScan(pass: GpuPass, scan: DeviceArray & { result: DeviceBuffer; inclusive?: boolean }): void {
  const { source, result, inclusive = false } = scan;
  const terms = termsOf('sum', scan.type, SCAN_TILE, pass.traits);
  const tiles = tileCount(scan, terms);
  const tileSums = recordTileSums(pass, tiles, () => recordTileTotals(pass, scan, terms));
  const bindings = { source, elementCount: elementCountOf(scan), tileSums, result, inclusive };
  pass.dispatch(shaderOfTerms('scan', scanWgsl, terms), { workgroups: [tiles] }, bindings);
}

/** What summed-tiles.wgsl binds. A lone tile has nothing before it, and its total is not asked for. */
export function recordTileSums(pass: GpuPass, tiles: number, totals: () => DeviceArray): DeviceBuffer | Table {
  if (tiles === 1) return new Table(Uint32Array.of(0));
  const result = new DeviceBuffer('tile sums', 4 * tiles);
  recordScan(pass, { ...totals(), result });
  return result;
}
