import { KilnError } from '../../core/errors.js';
import { formatBytes, roundUp } from '../../core/memory.js';
import { type Region, wholeOf } from '../../core/region.js';
import { type DeviceBuffer, DeviceImage } from '../../graph/gpu-pass.js';
import type { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import type { Value } from '../../plan/plan.js';
import { extentOf, knownRegion, outputRegions, regionsOf, type Stage } from '../../plan/stages.js';
import { bufferOfValue, type Recording, type RecordingTarget, recordPass } from '../commands/recording.js';
import { assignSlots, type Footprint } from '../commands/slots.js';

/** What a stage's tiles must fit. */
export interface TileLimits extends RecordingTarget {
  /** Tiles are cut down to this where they can be. */
  readonly wantedBytes: number;
  readonly mostBytes: number;
  /** The size of the buffer that a value gets. */
  sizeFor(byteLength: number): number;
}

/** One tile's commands, and which value each buffer that comes or goes is a part of. */
export interface RecordedTile extends Footprint {
  readonly inputs: ReadonlyMap<DeviceBuffer, Value>;
  readonly recording: Recording;
  readonly outputs: ReadonlyMap<DeviceBuffer, Value>;
}

// How much of a tile's memory its halves may still need. Past that, cutting mostly repeats the tile's margin.
const WORTHWHILE_CUT = 0.8;
const LAST_RESORT_CUT = 0.95;
/** Whole rows travel with no gathering, so columns are cut only where that saves this much more. */
const ROW_PREFERENCE = 0.8;

/** Covers a stage with tiles that fit. It cuts one tile at a time, since a warp needs more in some places than others. */
export function* tilesOfStage(stage: Stage, limits: TileLimits): Generator<RecordedTile> {
  if (stage[0].kernel.kind === 'whole') yield requireFit(recordTile(stage, undefined, limits), limits);
  else yield* cutToFit(stage, wholeOf(extentOf(stage)), limits);
}

function* cutToFit(stage: Stage, region: Region, limits: TileLimits): Generator<RecordedTile> {
  const tile = recordTile(stage, region, limits);
  const fits = tile.bytes <= limits.mostBytes / 2 && tile.largestBytes <= limits.traits.maxBindingBytes;
  const mostBytes = tile.bytes * (fits ? WORTHWHILE_CUT : LAST_RESORT_CUT);
  const parts = fits && tile.bytes <= limits.wantedBytes ? undefined : bestCut(stage, region, limits, mostBytes);
  if (!parts) yield requireFit(tile, limits);
  for (const part of parts ?? []) yield* cutToFit(stage, part, limits);
}

function bestCut(stage: Stage, region: Region, limits: TileLimits, mostBytes: number): Region[] | undefined {
  const { x, y, width, height } = region;
  const [top, left] = [Math.ceil(height / 2), roundUp(width / 2, 4)];
  const rows = [
    { x, y, width, height: top },
    { x, y: y + top, width, height: height - top },
  ];
  const columns = [
    { x, y, width: left, height },
    { x: x + left, y, width: width - left, height },
  ];
  const bytesOf = (parts: Region[]): number =>
    (recordTile(stage, parts[0], limits).bytes + recordTile(stage, parts[1], limits).bytes) / 2;
  const byRows = top < height ? bytesOf(rows) : Number.POSITIVE_INFINITY;
  const byColumns = left < width ? bytesOf(columns) : Number.POSITIVE_INFINITY;
  if (byRows <= mostBytes && byColumns >= ROW_PREFERENCE * byRows) return rows;
  return byColumns <= mostBytes ? columns : undefined;
}

function requireFit(tile: RecordedTile, { traits, mostBytes }: TileLimits): RecordedTile {
  const needs = (bytes: number): string =>
    `${tile.recording.passes.map(({ name }) => name).join(', ')} needs ${formatBytes(bytes)} at once`;
  if (tile.largestBytes > traits.maxBindingBytes) {
    const limit = `this GPU binds at most ${formatBytes(traits.maxBindingBytes)}`;
    throw new KilnError('too-large', `${needs(tile.largestBytes)}, and ${limit}; use the CPU backend`);
  }
  if (tile.bytes <= mostBytes) return tile;
  const limit = `the GPU's budget is ${formatBytes(mostBytes)}`;
  throw new KilnError(
    'out-of-memory',
    `${needs(tile.bytes)}, and ${limit}; raise memoryBudget, or use the CPU backend`,
  );
}

/** With no region, the stage is a whole kernel. */
function recordTile(stage: Stage, region: Region | undefined, limits: TileLimits): RecordedTile {
  const regions = region ? regionsOf(stage, region) : [];
  const inputs = new Map<DeviceBuffer, Value>();
  let made: DeviceBuffer[] = [];
  const passes = stage.map((pass, i) => {
    const reads = pass.kernel.inputs.map((input, j) => {
      if (i > 0 && j === 0) return made[0];
      const buffer = partOf(pass.inputs[j], () => regions[i] && knownRegion(input as Input<ImageType>, regions[i]));
      inputs.set(buffer, pass.inputs[j]);
      return buffer;
    });
    made = pass.outputs.map((value, j) => partOf(value, () => regions[i] && outputRegions(pass, regions[i])[j]));
    return recordPass(pass, limits, reads, made);
  });
  const outputs = new Map(made.map((buffer, i) => [buffer, stage[stage.length - 1].outputs[i]]));
  const recording = {
    inputs: [...inputs.keys()],
    ownsInputs: true,
    passes,
    results: made,
    deaths: () => passes.map((it) => it.inputs),
  };
  const { bytes, largestBytes } = assignSlots(recording, limits.sizeFor);
  return { inputs, recording, outputs, bytes, largestBytes };
}

function partOf(value: Value, regionOfImage: () => Region | undefined): DeviceBuffer {
  if (value.type.kind !== 'image') return bufferOfValue(value);
  return new DeviceImage(value.label, regionOfImage() ?? wholeOf(value.type), value.type);
}
