import { viewAs } from '../../core/memory.js';
import { type Bindings, DeviceBuffer, type GpuPass, Table } from '../../graph/gpu-pass.js';
import { wholeNodes } from '../../graph/nodes.js';
import { defineShader } from '../../wgsl/shader.js';
import { measureChunks, recordTileTotals } from '../reduce/reduce.js';
import { type Terms, type TileShape, termsOf, termsWgsl, tileCount } from '../reduce/terms.js';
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
} from '../shared/array.js';
import lookBackWgsl from './look-back.wgsl';
import scanWgsl from './scan.wgsl';
import summedTilesWgsl from './summed-tiles.wgsl';

/** On an H100, 4 vectors leave too many tiles to look back over, and 12 too few workgroups running. */
const SCAN_TILE: TileShape = { threads: 256, vectors: 8 };

/** How many times a workgroup looks for missing posts before it sums their tiles itself. */
const PATIENCE = 128;

const scanShader = defineShader('scan', (terms: Terms) => [termsWgsl(terms), sumBeforeTileWgsl(terms), scanWgsl]);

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
        task.call(array.type === 'f32' ? 'scanFloats' : 'scanWords', to, from, chunk.length, starts[index], +inclusive);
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

/** Records a scan as a part of any pass. `result` must not be `source`. */
export function recordScan(pass: GpuPass, scan: DeviceArray & { result: DeviceBuffer; inclusive?: boolean }): void {
  const { result, inclusive = false } = scan;
  const terms = termsOf('sum', scan.type, SCAN_TILE, pass.traits);
  const bindings = { ...recordTileSums(pass, scan, terms), result, inclusive };
  pass.dispatch(scanShader(terms), { workgroups: [tileCount(scan, terms)] }, bindings);
}

/** Looking back reads the array once, not twice. But it adds tiles in an order that varies, which floats would show. */
function looksBack({ subgroups, measure, type }: Terms): boolean {
  return subgroups && (measure === 'count' || type !== 'f32');
}

/** WGSL for `sumBeforeTile`. */
export function sumBeforeTileWgsl(terms: Terms): string {
  return looksBack(terms) ? lookBackWgsl : summedTilesWgsl;
}

/** Records what must come before a shader that calls `sumBeforeTile`, and gives the bindings for it and for its terms. */
export function recordTileSums(pass: GpuPass, array: DeviceArray, terms: Terms): Bindings {
  const bindings = { source: array.source, elementCount: elementCountOf(array), patience: PATIENCE };
  const tiles = tileCount(array, terms);
  if (looksBack(terms)) {
    const posts = new DeviceBuffer('tile posts', 8 * tiles);
    // A lone tile reads no post.
    if (tiles > 1) pass.clear(posts);
    return { ...bindings, tileSums: posts };
  }
  if (tiles === 1) return { ...bindings, tileSums: new Table(Uint32Array.of(0)) };
  const tileSums = new DeviceBuffer('tile sums', 4 * tiles);
  recordScan(pass, { ...recordTileTotals(pass, array, terms), result: tileSums });
  return { ...bindings, tileSums };
}
