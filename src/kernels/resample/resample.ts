import type { Border } from '../../core/border.js';
import type { PixelFormat } from '../../core/pixels.js';
import type { Region } from '../../core/region.js';
import type { CpuTile } from '../../graph/cpu-pass.js';
import { DeviceImage, type GpuPass, quadsIn, Table } from '../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../graph/nodes.js';
import { defineShader } from '../../wgsl/shader.js';
import { imageInput, imageOutput, pixelsWgsl, transposed, type Weighting, weighting } from '../shared/image.js';
import { type WorkgroupShape, workgroup } from '../shared/workgroups.js';
import type { Axis } from './axis.js';
import resampleWgsl from './resample.wgsl';

export interface Resampling extends Weighting {
  readonly name: string;
  readonly format: PixelFormat;
}

// Threads side by side in x read neighbours, and in y write them. The shape favours whichever there is more of.
const SHRINKING: WorkgroupShape = [64, 4];
const ENLARGING: WorkgroupShape = [8, 32];

const resampleShader = defineShader(
  'resample',
  (axis: { from: PixelFormat; to: PixelFormat; border: Border; shrinks: boolean; alpha: Weighting }) => [
    workgroup(axis.shrinks ? SHRINKING : ENLARGING),
    pixelsWgsl,
    weighting(axis.alpha),
    imageInput('source', axis.from, axis.border),
    imageOutput('result', axis.to),
    resampleWgsl,
  ],
);

/** A separable filter whose weights may differ for every output, with floats and no clamping between the axes. */
export function resample(image: ImageNode, across: Axis, down: Axis, settings: Resampling): ImageNode {
  const { name, format, opaque, premultiplies, unpremultiplies } = settings;
  const needs = (region: Region): Region => {
    const [x, width] = across.reach(region.x, region.width);
    const [y, height] = down.reach(region.y, region.height);
    return { x, y, width, height };
  };
  // The axes have folded every other border into their weights.
  const source = new Input(image, needs, across.border === 'wrap' ? 'wrap' : undefined);
  const growth = (across.size * down.size) / (across.sourceSize * down.sourceSize);
  return tileNode(
    { ...image.type, width: across.size, height: down.size, format, opaque },
    {
      name,
      inputs: [source],
      cost: 16 + 16 / growth,
      gpu(pass) {
        const { region } = pass.result;
        const { x, width } = needs(region);
        const between = new DeviceImage(`${name} columns`, transposed({ ...region, x, width }), 'f32');
        const first = { opaque, premultiplies, unpremultiplies: false };
        filterColumns(pass, pass.image(source), between, down, source.border ?? 'clamp', first);
        filterColumns(pass, between, pass.result, across, 'clamp', { opaque, premultiplies: false, unpremultiplies });
      },
      cpu(tile) {
        const { x, y, width, height } = tile.region;
        const needed = tile.regionOf(source);
        const row = tile.scratch(16 * Math.max(needed.width, width));
        const between = tile.scratch(16 * width * needed.height);
        const input = tile.input(source);
        tile.call('resampleRows', between, width, input, ...tableOf(tile, across, x, width), +premultiplies, row);
        tile.call(
          'resampleColumns',
          tile.output,
          between,
          needed.y,
          ...tableOf(tile, down, y, height),
          +unpremultiplies,
          row,
        );
      },
    },
  );
}

function filterColumns(
  pass: GpuPass,
  source: DeviceImage,
  result: DeviceImage,
  axis: Axis,
  border: Border,
  alpha: Weighting,
): void {
  const { x, width, height } = result.region;
  const { sweeps, weights } = axis.quads(x, width);
  pass.dispatch(
    resampleShader({
      from: source.format,
      to: result.format,
      border,
      shrinks: 2 * axis.size <= axis.sourceSize,
      alpha,
    }),
    { threads: [height, quadsIn(width)] },
    { source, result, sweeps: new Table(sweeps), weights: new Table(weights) },
  );
}

function tableOf(tile: CpuTile, { table }: Axis, first: number, count: number): number[] {
  return [
    tile.read(table.starts.subarray(first, first + count)),
    tile.read(table.offsets.subarray(first, first + count + 1)),
    tile.read(table.weights.subarray(table.offsets[first], table.offsets[first + count])),
  ];
}
