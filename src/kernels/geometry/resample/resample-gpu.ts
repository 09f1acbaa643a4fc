import { DeviceImage, type GpuPass, quadsIn, Table } from '../../../graph/gpu-pass.js';
import { sourceBorder, transposed, weighting } from '../../../kernel-kit/image/image.js';
import type { Constants } from '../../../wgsl/module.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import type { Axis } from './axis.js';
import bothAxesWgsl from './both-axes.wgsl';
import oneAxisWgsl from './one-axis.wgsl';
import type { ResamplePass, Resampling } from './resample.js';
import { quadTapsOf, stepsOf } from './rolling.js';
import rollingWgsl from './rolling.wgsl';
import { cutInTiles, LOADS_AT_ONCE, sweepBindings, sweepsOf } from './sweeps.js';

/** Narrower tiles spend most of their loads on the columns that they share. */
const FEWEST_TILE_QUADS = 3;

/** A thread for each column of the four float rows that fill the default 16 KiB of workgroup memory. */
const TILE_THREADS = 256;
/** When enlarging, wider tiles would leave a small picture with too few workgroups. */
const MOST_TILE_QUADS = 256;

/** Measured on an H100. */
const ROLLING = {
  threads: 128,
  leastShrink: 1.8,
  // A band first runs through rows that it shares with the one above, so few long ones are best if they fill the card
  // exactly: with the longest steps, that is three to each of 132 multiprocessors. Shorter steps do better with many.
  // One channel needs fewer registers, so twice as many fit.
  workgroups: (stepRows: number, channels: number): number => (stepRows === 4 ? 396 : 1584) * (channels === 1 ? 2 : 1),
  shortestBand: 8,
};

// For one axis, threads side by side in x read neighbours, and in y write them. The shape favours the more numerous.
const SHRINKING: WorkgroupShape = [64, 4];
const ENLARGING: WorkgroupShape = [8, 32];

/** Takes the quickest way that fits. Each adds the same products in the same order. */
export function resampleOnGpu(pass: GpuPass, resampling: ResamplePass): void {
  if (!rollDown(pass, resampling) && !sweepTiles(pass, resampling)) resampleAxisByAxis(pass, resampling);
}

/** What every one of the shaders expects. */
function constantsOf(resampling: Resampling): Constants {
  return { LINEAR: resampling.linear === true, LOADS_AT_ONCE, ...weighting(resampling) };
}

/** Gives false, and records nothing, for a resampling that it does not suit. */
function rollDown(pass: GpuPass, resampling: ResamplePass): boolean {
  const { format, channels } = resampling.source.node.type;
  const suits = format === 'u8' && resampling.format === 'u8' && !resampling.source.border;
  if (!suits || resampling.down.shrink < ROLLING.leastShrink) return false;
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const source = pass.image(resampling.source);
  const across = quadTapsOf(resampling.across, x, width, source.region.x);
  const wordSpans = channels === 1 ? across.spansOfFours : across.spans;
  const tiles = cutInTiles(wordSpans, ROLLING.threads, FEWEST_TILE_QUADS, 4 * ROLLING.threads);
  const down = tiles && stepsOf(resampling.down, y, height);
  if (!tiles || !down) return false;
  const tileCount = tiles.length / 4;
  const rows = Math.max(
    ROLLING.shortestBand,
    Math.ceil(height / Math.max(1, Math.floor(ROLLING.workgroups(down.rows, channels) / tileCount))),
  );
  pass.dispatch(
    {
      label: 'resample rolling',
      modules: [rollingWgsl],
      workgroup: [ROLLING.threads, 1],
      constants: { ...constantsOf(resampling), LIVE: down.live, STEP_ROWS: down.rows, QUADS_AT_ONCE: across.atOnce },
    },
    { workgroups: [tileCount, Math.ceil(height / rows)] },
    {
      source,
      result,
      bands: { tileCount, rows },
      tiles: new Table(tiles),
      steps: new Table(down.steps),
      firstSteps: new Table(down.firstSteps),
      downWeights: new Table(down.weights),
      acrossSpans: new Table(across.spans),
      acrossWeights: new Table(across.weights),
    },
  );
  return true;
}

/** Likewise. */
function sweepTiles(pass: GpuPass, resampling: ResamplePass): boolean {
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const across = sweepsOf(resampling.across, x, width);
  const tiles = cutInTiles(across.spans, TILE_THREADS, FEWEST_TILE_QUADS, MOST_TILE_QUADS);
  if (!tiles) return false;
  const tileCount = tiles.length / 4;
  const sweeps = Object.assign(
    sweepBindings('across', across),
    sweepBindings('down', sweepsOf(resampling.down, y, height)),
  );
  pass.dispatch(
    { label: 'resample', modules: [bothAxesWgsl], workgroup: [TILE_THREADS, 1], constants: constantsOf(resampling) },
    { workgroups: [tileCount, quadsIn(height)] },
    { source: resampling.source, result, tiles: new Table(tiles), tileCount, ...sweeps },
  );
  return true;
}

/** For sweeps too long for a tile. The picture between the axes is then far smaller than the source. */
function resampleAxisByAxis(pass: GpuPass, resampling: ResamplePass): void {
  const filterColumns = (source: DeviceImage, result: DeviceImage, axis: Axis, constants: Constants): void => {
    const { x, width, height } = result.region;
    const workgroup = 2 * axis.size <= axis.sourceSize ? SHRINKING : ENLARGING;
    pass.dispatch(
      { label: 'resample one axis', modules: [oneAxisWgsl], workgroup, constants },
      { threads: [height, quadsIn(width)] },
      { source, result, ...sweepBindings('down', sweepsOf(axis, x, width)) },
    );
  };
  const { region } = pass.result;
  const [x, width] = resampling.across.reach(region.x, region.width);
  const { source, across, down } = resampling;
  const layout = { format: 'f32', channels: source.node.type.channels } as const;
  const between = new DeviceImage(`${resampling.name} columns`, transposed({ ...region, x, width }), layout);
  const first = {
    ...constantsOf({ ...resampling, unpremultiplies: false }),
    ...sourceBorder(source.border ?? 'clamp'),
  };
  filterColumns(pass.image(source), between, down, first);
  filterColumns(between, pass.result, across, constantsOf({ ...resampling, premultiplies: false }));
}
