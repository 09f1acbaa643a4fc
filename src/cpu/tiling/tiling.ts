import { type Region, type Size, tilesOf, wholeOf } from '../../core/region.js';
import type { RowCopy } from '../../graph/kernel.js';
import { extentOf, type Stage } from '../../plan/stages.js';
import { SMALL_WORK, type TaskLoad } from '../workers/scheduler.js';
import { shortcutOf } from './shortcut.js';
import { chooseTileSize, measureTile, type Sharing } from './tile-size.js';

/** How a stage is cut up: any rows that are simply copied, and then the tiles that are computed. */
export interface Tiling extends TaskLoad {
  readonly copy?: RowCopy;
  readonly tiles: readonly Region[];
}

/** This much fits a core's cache, so light work on it gains nothing from strips. */
const CACHED_BYTES = 2 ** 20;

export function tilingOf(stage: Stage, mostThreads: number, isShared: Sharing): Tiling {
  const extent = extentOf(stage);
  const { copy, rest = [wholeOf(extent)] } = shortcutOf(stage) ?? {};
  let work = 0;
  let bytes = 0;
  for (const region of rest) {
    const measured = measureTile(stage, region);
    work += measured.work;
    bytes += measured.bytes;
  }
  const isLight = work <= SMALL_WORK;
  const size =
    isLight && bytes <= CACHED_BYTES
      ? { threads: 1, ...wholeOf(extent) }
      : chooseTileSize(stage, isLight ? 1 : mostThreads, isShared);
  // The narrow sides that a copy leaves get taller tiles, of the same area.
  const width = Math.min(size.width, extent.width);
  const heightIn = (region: Region): number => size.height * Math.max(1, Math.floor(width / region.width));
  const tiles = rest.flatMap((region) => tilesIn(region, { width, height: heightIn(region) }));
  return { copy, tiles, work, threads: size.threads };
}

export function tilesIn(region: Region, size: Size): Region[] {
  return tilesOf(region, size).map(({ x, y, width, height }) => ({ x: region.x + x, y: region.y + y, width, height }));
}
