import type { Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { DeviceImage, type GpuPass, quadsIn, Table } from '../../../graph/gpu-pass.js';
import srgbWgsl from '../../../kernel-kit/color/srgb.wgsl';
import {
  imageInput,
  imageOutput,
  pixelsWgsl,
  transposed,
  type Weighting,
  weighting,
} from '../../../kernel-kit/image/image.js';
import { type WorkgroupShape, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { namespaced } from '../../../wgsl/names.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import type { Axis } from './axis.js';
import bothAxesWgsl from './both-axes.wgsl';
import mixingWgsl from './mixing.wgsl';
import oneAxisWgsl from './one-axis.wgsl';
import type { ResamplePass } from './resample.js';
import { quadTapsOf, stepsOf } from './rolling.js';
import rollingWgsl from './rolling.wgsl';
import sweepWgsl from './sweep.wgsl';
import sweepDownWgsl from './sweep-down.wgsl';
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
  workgroups: (stepRows: number): number => (stepRows === 4 ? 396 : 1584),
  shortestBand: 8,
};

// For one axis, threads side by side in x read neighbours, and in y write them. The shape favours the more numerous.
const SHRINKING: WorkgroupShape = [64, 4];
const ENLARGING: WorkgroupShape = [8, 32];

interface Variant {
  readonly from: PixelFormat;
  readonly to: PixelFormat;
  readonly border: Border;
  readonly alpha: Weighting;
  readonly linear: boolean;
}

function sourceWgsl({ from, border, alpha, linear }: Variant): string[] {
  return [
    constants({ LINEAR: linear }),
    pixelsWgsl,
    srgbWgsl,
    weighting(alpha),
    imageInput('source', from, border),
    mixingWgsl,
  ];
}

function sweepingWgsl(variant: Variant): string[] {
  return [
    ...sourceWgsl(variant),
    constants({ LOADS_AT_ONCE }),
    imageOutput('result', variant.to),
    namespaced(sweepWgsl, 'down_'),
    sweepDownWgsl,
  ];
}

const rollingShader = defineShader(
  'resample rolling',
  (variant: Variant & { live: number; rows: number; atOnce: number }) => [
    workgroup([ROLLING.threads, 1]),
    constants({
      LIVE: variant.live,
      STEP_ROWS: variant.rows,
      QUADS_AT_ONCE: variant.atOnce,
      CHANNELS: variant.alpha.opaque ? 3 : 4,
    }),
    ...sourceWgsl(variant),
    rollingWgsl,
  ],
);

const bothAxesShader = defineShader('resample', (variant: Variant) => [
  workgroup([TILE_THREADS, 1]),
  ...sweepingWgsl(variant),
  namespaced(sweepWgsl, 'across_'),
  bothAxesWgsl,
]);

const oneAxisShader = defineShader('resample one axis', (variant: Variant & { shrinks: boolean }) => [
  workgroup(variant.shrinks ? SHRINKING : ENLARGING),
  ...sweepingWgsl(variant),
  oneAxisWgsl,
]);

/** Takes the quickest way that fits. Each adds the same products in the same order. */
export function resampleOnGpu(pass: GpuPass, resampling: ResamplePass): void {
  const { opaque, premultiplies, unpremultiplies, linear = false, format, source } = resampling;
  const alpha = { opaque, premultiplies, unpremultiplies };
  const variant = { from: source.node.type.format, to: format, border: source.border ?? 'clamp', alpha, linear };
  if (!rollDown(pass, resampling, variant) && !sweepTiles(pass, resampling, variant))
    resampleAxisByAxis(pass, resampling, variant);
}

/** Gives false, and records nothing, for a resampling that it does not suit. */
function rollDown(pass: GpuPass, resampling: ResamplePass, variant: Variant): boolean {
  const suits = variant.from === 'u8' && variant.to === 'u8' && variant.border === 'clamp';
  if (!suits || resampling.down.shrink < ROLLING.leastShrink) return false;
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const source = pass.image(resampling.source);
  const across = quadTapsOf(resampling.across, x, width, source.region.x);
  const tiles = cutInTiles(across.spans, ROLLING.threads, FEWEST_TILE_QUADS, 4 * ROLLING.threads);
  const down = tiles && stepsOf(resampling.down, y, height);
  if (!tiles || !down) return false;
  const tileCount = tiles.length / 4;
  const rows = Math.max(
    ROLLING.shortestBand,
    Math.ceil(height / Math.max(1, Math.floor(ROLLING.workgroups(down.rows) / tileCount))),
  );
  pass.dispatch(
    rollingShader({ ...variant, live: down.live, rows: down.rows, atOnce: across.atOnce }),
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
function sweepTiles(pass: GpuPass, resampling: ResamplePass, variant: Variant): boolean {
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const across = sweepsOf(resampling.across, x, width);
  const tiles = cutInTiles(across.spans, TILE_THREADS, FEWEST_TILE_QUADS, MOST_TILE_QUADS);
  if (!tiles) return false;
  const tileCount = tiles.length / 4;
  const sweeps = { ...sweepBindings('across', across), ...sweepBindings('down', sweepsOf(resampling.down, y, height)) };
  pass.dispatch(
    bothAxesShader(variant),
    { workgroups: [tileCount, quadsIn(height)] },
    { source: resampling.source, result, tiles: new Table(tiles), tileCount, ...sweeps },
  );
  return true;
}

/** For sweeps too long for a tile. The picture between the axes is then far smaller than the source. */
function resampleAxisByAxis(pass: GpuPass, resampling: ResamplePass, variant: Variant): void {
  const filterColumns = (source: DeviceImage, result: DeviceImage, axis: Axis, changes: Partial<Variant>): void => {
    const { x, width, height } = result.region;
    const shrinks = 2 * axis.size <= axis.sourceSize;
    pass.dispatch(
      oneAxisShader({ ...variant, from: source.format, to: result.format, ...changes, shrinks }),
      { threads: [height, quadsIn(width)] },
      { source, result, ...sweepBindings('down', sweepsOf(axis, x, width)) },
    );
  };
  const { region } = pass.result;
  const [x, width] = resampling.across.reach(region.x, region.width);
  const between = new DeviceImage(`${resampling.name} columns`, transposed({ ...region, x, width }), 'f32');
  filterColumns(pass.image(resampling.source), between, resampling.down, {
    alpha: { ...variant.alpha, unpremultiplies: false },
  });
  filterColumns(between, pass.result, resampling.across, {
    alpha: { ...variant.alpha, premultiplies: false },
    border: 'clamp',
  });
}
