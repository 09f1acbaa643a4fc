import type { Border } from '../../core/border.js';
import type { PixelFormat } from '../../core/pixels.js';
import { DeviceImage, type GpuPass, quadsIn, Table } from '../../graph/gpu-pass.js';
import { namespaced } from '../../wgsl/names.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import { imageInput, imageOutput, pixelsWgsl, transposed, type Weighting, weighting } from '../shared/image.js';
import srgbWgsl from '../shared/srgb.wgsl';
import { type WorkgroupShape, workgroup } from '../shared/workgroups.js';
import type { Axis } from './axis.js';
import bothAxesWgsl from './both-axes.wgsl';
import mixingWgsl from './mixing.wgsl';
import oneAxisWgsl from './one-axis.wgsl';
import type { ResampleJob } from './resample.js';
import sweepWgsl from './sweep.wgsl';
import { cutInTiles, LOADS_AT_ONCE, sweepBindings, sweepsOf } from './sweeps.js';

/** A thread for each quad of the four float rows that fill the default 16 KiB of workgroup memory. */
const TILE_THREADS = 64;
/** When enlarging, wider tiles would leave a small picture with too few workgroups. */
const MOST_TILE_QUADS = 128;
/** Narrower tiles spend most of their loads on the columns that they share. */
const FEWEST_TILE_QUADS = 3;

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

function commonWgsl({ from, to, border, alpha, linear }: Variant): string[] {
  return [
    constants({ LINEAR: linear, LOADS_AT_ONCE }),
    pixelsWgsl,
    srgbWgsl,
    weighting(alpha),
    imageInput('source', from, border),
    imageOutput('result', to),
    mixingWgsl,
    namespaced(sweepWgsl, 'down_'),
  ];
}

const bothAxesShader = defineShader('resample', (variant: Variant) => [
  workgroup([TILE_THREADS, 1]),
  ...commonWgsl(variant),
  namespaced(sweepWgsl, 'across_'),
  bothAxesWgsl,
]);

const oneAxisShader = defineShader('resample one axis', (variant: Variant & { shrinks: boolean }) => [
  workgroup(variant.shrinks ? SHRINKING : ENLARGING),
  ...commonWgsl(variant),
  oneAxisWgsl,
]);

export function resampleOnGpu(pass: GpuPass, job: ResampleJob): void {
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const source = pass.image(job.source);
  const { opaque, premultiplies, unpremultiplies, linear = false } = job;
  const alpha = { opaque, premultiplies, unpremultiplies };
  const variant = { from: source.format, to: result.format, border: job.source.border ?? 'clamp', alpha, linear };
  const across = sweepsOf(job.across, x, width);
  // A wrapped sweep is not one run of the buffer's quads.
  const tiles = job.source.border ? undefined : cutInTiles(across, source.region.x, 4 * TILE_THREADS, MOST_TILE_QUADS);
  const tileCount = (tiles?.length ?? 0) / 4;
  if (!tiles || tileCount > Math.ceil(quadsIn(width) / FEWEST_TILE_QUADS)) {
    resampleAxisByAxis(pass, job, variant);
    return;
  }
  pass.dispatch(
    bothAxesShader(variant),
    { workgroups: [tileCount, quadsIn(height)] },
    {
      source,
      result,
      tiles: new Table(tiles),
      tileCount,
      ...sweepBindings('across', across),
      ...sweepBindings('down', sweepsOf(job.down, y, height)),
    },
  );
}

/** For sweeps too long for a tile. The picture between the axes is then far smaller than the source. */
function resampleAxisByAxis(pass: GpuPass, job: ResampleJob, variant: Variant): void {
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
  const [x, width] = job.across.reach(region.x, region.width);
  const between = new DeviceImage(`${job.name} columns`, transposed({ ...region, x, width }), 'f32');
  filterColumns(pass.image(job.source), between, job.down, { alpha: { ...variant.alpha, unpremultiplies: false } });
  filterColumns(between, pass.result, job.across, {
    alpha: { ...variant.alpha, premultiplies: false },
    border: 'clamp',
  });
}
