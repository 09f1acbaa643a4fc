// A model of what a stage costs on the CPU, by which its tiles' size and its number of threads are chosen.
import { pixelBytes } from '../../core/layout.js';
import { LruCache } from '../../core/lru-cache.js';
import { roundUp } from '../../core/memory.js';
import { areaOf, type Region, type Size, wholeOf } from '../../core/region.js';
import { neededRegion } from '../../graph/needs.js';
import type { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import type { Value } from '../../plan/plan.js';
import { extentOf, knownRegion, middleTile, outputRegions, regionsOf, type Stage } from '../../plan/stages.js';
import { SHORT_WORK } from '../workers/scheduler.js';

// Costs are in multiply-adds, as kernels state theirs. Those of tasks, parcels and misses are fitted to the times of
// fourteen operations from 512² to 4K, in 1 to 128 strips, on up to 16 threads of a Xeon and 2 of an EPYC.
const SAMPLE_COST = 1.5;
/** Each tile's summary is allocated, copied there and back, and merged. */
const SUMMARY_BYTE_COST = 8;
const ROW_COST = 600;
const TASK_COST = 80_000;
/** What the calling thread spends on a parcel: its messages, its rows, and each byte, which crosses between cores. */
const PARCEL_COST = 500_000;
const PARCEL_ROW_COST = 900;
/** The rows of a tile that is narrower than its image are copied one by one. */
const PARCEL_CUT_ROW_COST = 4500;
const PARCEL_BYTE_COST = 1.1;
/** Every worker has parcels of its own, which push the others out of the caches. */
const CROWDING = 0.006;
/** Each byte of a tile that overflows a core's own cache costs this much more. */
const MISS_COST = 0.16;
const CACHE_BYTES = 3 * 2 ** 20;
/** A thread's memory never shrinks, so a tile this large is taken to cost double. */
const TOO_MANY_BYTES = 2 ** 27;
/** So are tiles that come to this much over all the threads. */
const TOO_MANY_BYTES_IN_ALL = 2 ** 29;
/** The calling thread cannot help with long tiles. */
const LONG_TILE_PENALTY = 0.1;
/** For about this part of a tile's time, some threads have finished and wait for the others. */
const LAST_ROUND = 0.6;
const NARROWEST = 32;

/** Whether workers can reach a value's memory. If not, the calling thread copies it through parcels. */
export type Sharing = (value: Value) => boolean;

/** The work of one tile, counting the margins that its neighbours compute too, and the memory that it touches. */
export function measureTile(stage: Stage, tile: Region): { work: number; bytes: number } {
  let work = tile.height * ROW_COST;
  let bytes = 0;
  for (const [i, region] of regionsOf(stage, tile).entries()) {
    const { kernel } = stage[i];
    work += areaOf(region) * (kernel.cpuCost ?? kernel.cost);
    if (kernel.kind === 'fold') work += kernel.outputs[0].byteLength * SUMMARY_BYTE_COST;
    for (const input of kernel.inputsFor?.(region) ?? kernel.inputs) {
      const { type } = input.node;
      if (type.kind !== 'image') continue;
      const needed = neededRegion(input as Input<ImageType>, region);
      work += areaOf(needed) * type.channels * SAMPLE_COST + needed.height * ROW_COST;
      bytes += areaOf(needed) * pixelBytes(type);
    }
  }
  return { work, bytes: bytes + areaOf(tile) * pixelBytes(extentOf(stage)) };
}

const MOST_SHAPES = 256;
const PROBE_TILE: Size = { width: 128, height: 64 };
const choices = new LruCache<string, TileChoice>(MOST_SHAPES);

type TileChoice = Size & { readonly threads: number };

/** The search takes longer than a small request does, so stages that cost alike share its answer. */
export function chooseTileSize(stage: Stage, mostThreads: number, isShared: Sharing): TileChoice {
  const search = (): TileChoice => searchTileSize(stage, mostThreads, isShared);
  // A fold's floats depend on its tiles, which must therefore not depend on an earlier request.
  if (stage.length > 1 && stage[stage.length - 1].kernel.kind === 'fold') return search();
  const extent = extentOf(stage);
  const probe = middleTile(extent, PROBE_TILE);
  const [whole, part] = [measureTile(stage, wholeOf(extent)), measureTile(stage, probe)];
  const parcelTime = mostThreads > 1 ? timeOfParcel(stage, probe, isShared) : 0;
  const key = [extent.width, extent.height, mostThreads, whole.work, whole.bytes, part.work, part.bytes, parcelTime];
  return choices.getOrCreate(key.join(), search);
}

/**
 * The tile that should finish the stage soonest: as a rule a strip that fits the cache, but taller for wide filters.
 * It comes with the number of threads to use, which is low where packing parcels takes longer than the work itself.
 */
function searchTileSize(stage: Stage, mostThreads: number, isShared: Sharing): TileChoice {
  const extent = extentOf(stage);
  const threadCounts = [1, 2, 4, 8, 16, 32].filter((threads) => threads < mostThreads).concat(mostThreads);
  let best = { width: extent.width, height: extent.height, threads: mostThreads };
  let bestTime = Number.POSITIVE_INFINITY;
  for (let across = 1; across === 1 || extent.width / across >= NARROWEST; across *= 2) {
    for (let down = 1; down < 2 * extent.height; down = doubled(down, mostThreads)) {
      const size = { width: roundUp(extent.width / across, 4), height: Math.ceil(extent.height / down) };
      const tile = middleTile(extent, size);
      const tiles = Math.ceil(extent.width / size.width) * Math.ceil(extent.height / size.height);
      const { work, bytes } = measureTile(stage, tile);
      const [tileTime, parcelTime] = [timeOfTile(work, bytes), timeOfParcel(stage, tile, isShared)];
      for (const threads of threadCounts) {
        const penalty = ((threads * bytes) / TOO_MANY_BYTES_IN_ALL) ** 2;
        const time = timeOfStage(tiles, threads, tileTime, parcelTime) * (1 + penalty);
        if (time < bestTime) [best, bestTime] = [{ ...size, threads }, time];
      }
      if (work < 4 * TASK_COST) break;
    }
  }
  return best;
}

/** Stops at `threads` on the way up, so that larger counts are its multiples. */
function doubled(count: number, threads: number): number {
  return count < threads ? Math.min(2 * count, threads) : 2 * count;
}

function missesIn(bytes: number): number {
  return MISS_COST * bytes * Math.min(1, bytes / CACHE_BYTES);
}

function timeOfTile(work: number, bytes: number): number {
  const penalties = bytes / TOO_MANY_BYTES + (work > SHORT_WORK ? LONG_TILE_PENALTY : 0);
  return (work + TASK_COST + missesIn(bytes)) * (1 + penalties);
}

function timeOfParcel(stage: Stage, tile: Region, isShared: Sharing): number {
  let time = PARCEL_COST;
  let bytes = 0;
  const pack = (value: Value, region: Region): void => {
    if (isShared(value)) return;
    const type = value.type as ImageType;
    time += region.height * (region.width < type.width ? PARCEL_CUT_ROW_COST : PARCEL_ROW_COST);
    bytes += areaOf(region) * pixelBytes(type);
  };
  for (const [i, region] of regionsOf(stage, tile).entries()) {
    const { kernel } = stage[i];
    for (const input of kernel.inputsFor?.(region) ?? kernel.inputs) {
      const j = kernel.inputs.indexOf(input);
      const isHandedOn = i > 0 && j === 0;
      if (isHandedOn || input.node.type.kind !== 'image') continue;
      pack(stage[i].inputs[j], knownRegion(input as Input<ImageType>, region));
    }
  }
  const { kernel, outputs } = stage[stage.length - 1];
  if (kernel.kind === 'tile')
    for (const [i, it] of outputRegions(stage[stage.length - 1], tile).entries()) pack(outputs[i], it);
  if (kernel.kind === 'fold') time += kernel.outputs[0].byteLength * SUMMARY_BYTE_COST;
  return time + bytes * PARCEL_BYTE_COST + 2 * missesIn(bytes);
}

/** One thread packs all the parcels, while all of them compute. The two never overlap entirely. */
function timeOfStage(tiles: number, threads: number, tileTime: number, parcelTime: number): number {
  if (threads === 1) return tiles * tileTime;
  // The calling thread's own tiles need no parcel. Past four threads it has time for hardly any.
  const perTile = parcelTime * (1 - 1 / Math.min(threads, 4));
  const packing = tiles * perTile * (1 + CROWDING * threads) + LAST_ROUND * tileTime;
  const computing = (Math.ceil(tiles / threads) + LAST_ROUND) * (tileTime + perTile);
  return Math.max(packing, computing) + 0.25 * Math.min(packing, computing);
}
