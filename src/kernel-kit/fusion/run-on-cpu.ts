// Takes a tile through a run on the CPU: in spans of floats or, from bytes to bytes, by a quicker way where there is one.
import type { Region } from '../../core/region.js';
import * as wasm from '../../generated/entries.js';
import type { Call, CpuTile, View, Views } from '../../graph/cpu-pass.js';
import type { ImageType } from '../../graph/types.js';
import type { Run } from './run.js';

const STEP_COST = 4;
const EVERY_BYTE = { x: 0, y: 0, width: 256, height: 1 };

export function costOfRun(run: Run, from: ImageType, to: ImageType): number {
  const loadAndStore = shortcutFor(run, from, to) ? 1 : STEP_COST;
  return run.steps.reduce((total, { cost = STEP_COST }) => total + cost, loadAndStore);
}

/** Bytes that go through the run channel by channel are looked up, which takes about as long as one step. */
export function cpuCostOfRun(run: Run, from: ImageType, to: ImageType): number | undefined {
  const isLookedUp = from.format === 'u8' && to.format === 'u8' && run.steps.every(({ perChannel }) => perChannel);
  return isLookedUp ? Math.min(costOfRun(run, from, to), 1 + STEP_COST) : undefined;
}

export function runOnCpu(run: Run, from: ImageType, to: ImageType, views: Views, tile: CpuTile): void {
  const shortcut = shortcutFor(run, from, to);
  if (shortcut) shortcut(views, tile);
  else runInSpans(run, tile.region, views, tile);
}

/** A first step that starts from a plane of bytes, and then the rest of the run, in place where the layouts allow. */
function fromPlane(run: Run, to: ImageType, views: Views, tile: CpuTile): void {
  const between: ImageType = { ...to, format: 'u8', channels: 4 };
  const isInPlace = to.format === 'u8' && to.channels === 4;
  const rgba = isInPlace ? views.result : tile.scratchView(between, tile.region);
  tile.call(run.steps[0].cpuFromPlane?.({ result: rgba, source: views.source }, tile) as Call);
  if (!isInPlace || run.steps.length > 1) runOnCpu(run.rest(), between, to, { ...views, source: rgba }, tile);
}

export function runInSpans(run: Run, region: Region, views: Views, tile: CpuTile): void {
  tile.callForSpans(region, [wasm.loadSpan(views), ...run.callsOn(tile), wasm.storeSpan(views)]);
}

function shortcutFor(run: Run, from: ImageType, to: ImageType): ((views: Views, tile: CpuTile) => void) | undefined {
  const { steps } = run;
  if (from.format === 'u8' && steps[0]?.cpuFromPlane) return (views, tile) => fromPlane(run, to, views, tile);
  if (from.format !== 'u8' || to.format !== 'u8') return undefined;
  if (steps.length === 0) return (views, tile) => tile.call(wasm.convertChannels(views));

  /** Takes each of the 256 greys through the run once. Pixels are then looked up, however costly the steps are. */
  const tabulate = (tile: CpuTile, channels: 1 | 4): View => {
    const table = tile.scratchView({ ...to, channels }, EVERY_BYTE);
    tile.callForSpans(EVERY_BYTE, [wasm.loadRamp(), ...run.callsOn(tile), wasm.storeSpan({ result: table })]);
    return table;
  };
  if (from.channels === 1 && to.channels !== 3 && steps.every(({ byColorAlone }) => byColorAlone)) {
    return (views, tile) => tile.call(wasm.mapGrays({ table: tabulate(tile, to.channels as 1 | 4), ...views }));
  }
  const onRgba: ((views: Views, tile: CpuTile) => Call) | undefined =
    (steps.length === 1 && steps[0].cpuBytes) ||
    (steps.every(({ perChannel }) => perChannel)
      ? (views, tile) => wasm.mapBytes({ table: tabulate(tile, 4), ...views })
      : undefined);
  if (!onRgba) return undefined;
  return (views, tile) => {
    // These work on RGBA, and may work in place.
    const rgba = to.channels === 4 ? views.result : tile.scratchView({ ...to, channels: 4 }, tile.region);
    if (from.channels !== 4) tile.call(wasm.convertChannels({ result: rgba, source: views.source }));
    tile.call(onRgba({ result: rgba, source: from.channels === 4 ? views.source : rgba }, tile));
    if (to.channels !== 4) tile.call(wasm.convertChannels({ result: views.result, source: rgba }));
  };
}
