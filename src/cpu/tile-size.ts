import { roundUp } from '../core/memory.js';
import { BYTES_PER_PIXEL } from '../core/pixels.js';
import { areaOf, type Region, type Size } from '../core/region.js';
import type { Input } from '../graph/nodes.js';
import { extentOf, middleTile, neededRegion, regionsOf, type Stage } from '../graph/stages.js';
import type { ImageType } from '../graph/types.js';
import { SHORT_WORK } from './scheduler.js';

// Costs are in multiply-adds, as kernels state theirs.
const PIXEL_COST = 6;
/** Each tile's summary is allocated, copied there and back, and merged. */
const SUMMARY_BYTE_COST = 8;
const ROW_COST = 600;
const TASK_COST = 400_000;
/** A core's share of the caches. Each doubling past it is taken to cost a tenth more. */
const CACHE_BYTES = 2 ** 21;
/** A thread's memory never shrinks, so a tile this large is taken to cost double. */
const TOO_MANY_BYTES = 2 ** 27;
/** The calling thread cannot help with long tiles, so they all travel in parcels. */
const LONG_TILE_PENALTY = 0.1;
const NARROWEST = 32;

/** The work of one tile, counting the margins that its neighbours compute too, and the memory that it touches. */
export function measureTile(stage: Stage, tile: Region): { work: number; bytes: number } {
  let work = 0;
  let bytes = 0;
  for (const [i, region] of regionsOf(stage, tile).entries()) {
    const { kernel } = stage[i];
    work += areaOf(region) * kernel.cost + region.height * ROW_COST;
    if (kernel.kind === 'fold') work += kernel.outputs[0].byteLength * SUMMARY_BYTE_COST;
    for (const input of kernel.inputs) {
      const { type } = input.node;
      if (type.kind !== 'image') continue;
      const area = areaOf(neededRegion(input as Input<ImageType>, region));
      work += area * PIXEL_COST;
      bytes += area * BYTES_PER_PIXEL[type.format];
    }
  }
  return { work, bytes: bytes + areaOf(tile) * BYTES_PER_PIXEL[extentOf(stage).format] };
}

/** The tile that should finish the stage soonest: as a rule a strip that fits the cache, but taller for wide filters. */
export function chooseTileSize(stage: Stage, threads: number): Size {
  const extent = extentOf(stage);
  let best: Size = extent;
  let bestTime = Number.POSITIVE_INFINITY;
  for (let across = 1; across === 1 || extent.width / across >= NARROWEST; across *= 2) {
    for (let down = 1; down < 2 * extent.height; down = down < threads ? Math.min(2 * down, threads) : 2 * down) {
      const size = { width: roundUp(extent.width / across, 4), height: Math.ceil(extent.height / down) };
      const { work, bytes } = measureTile(stage, middleTile(extent, size));
      const tiles = Math.ceil(extent.width / size.width) * Math.ceil(extent.height / size.height);
      // The extra quarter pays for the first load and the last store, which overlap with nothing.
      const rounds = Math.ceil(tiles / threads) + 0.25;
      const misses = 0.1 * Math.log2(Math.max(1, bytes / CACHE_BYTES)) + bytes / TOO_MANY_BYTES;
      const time = rounds * (work + TASK_COST) * (1 + misses + (work > SHORT_WORK ? LONG_TILE_PENALTY : 0));
      if (time < bestTime) [best, bestTime] = [size, time];
      if (work < TASK_COST) break;
    }
  }
  return { width: best.width, height: best.height };
}
