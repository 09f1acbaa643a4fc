import type { Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { grow } from '../../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import { filteredType, imageInput, imageOutput, pixelsWgsl, weighting } from '../../../kernel-kit/image/image.js';
import { WORKGROUP_BYTES, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import gaussianWgsl from './gaussian.wgsl';
import { blurBytes, blurFloats } from './gaussian-cpu.js';
import storedFloats from './stored-floats.wgsl';
import storedHalves from './stored-halves.wgsl';

/** A shader serves every radius up to its bucket's, with zeros for the weights that are left over. */
const RADIUS_BUCKETS = [3, 6, 9, 12, 18, 24];
export const LARGEST_DIRECT_RADIUS = 24;
/** Outputs a thread, along each axis. */
const RUN = 8;

/** One thread for each column that fits in workgroup memory, and the outputs that those columns are enough for. */
function tileFor(format: PixelFormat, radius: number): { threads: number; width: number } {
  const threads = WORKGROUP_BYTES / RUN / (format === 'u8' ? 8 : 16);
  return { threads, width: Math.floor((threads - 1 - 2 * radius) / RUN) * RUN };
}

const gaussianShader = defineShader(
  'gaussian',
  ({ format, border, opaque, radius }: { format: PixelFormat; border: Border; opaque: boolean; radius: number }) => [
    workgroup([tileFor(format, radius).threads, 1]),
    constants({
      RADIUS: radius,
      RUN,
      RUN_QUADS: RUN / 4,
      WINDOW: RUN + 2 * radius,
      TILE_WIDTH: tileFor(format, radius).width,
      WEIGHT_VECTORS: Math.ceil((radius + 1) / 4),
    }),
    pixelsWgsl,
    weighting({ opaque, premultiplies: true, unpremultiplies: true }),
    imageInput('source', format, border),
    imageOutput('result', format),
    format === 'u8' ? storedHalves : storedFloats,
    gaussianWgsl,
  ],
);

/** Normalised weights, by distance from the centre. */
export function gaussianWeights(sigma: number, radius: number): number[] {
  const weights = Array.from({ length: radius + 1 }, (_, x) =>
    x === 0 ? 1 : Math.exp((-x * x) / (2 * sigma * sigma)),
  );
  const total = 2 * weights.reduce((sum, weight) => sum + weight) - 1;
  return weights.map((weight) => weight / total);
}

/** The Gaussian as it is defined, for a σ whose radius is at most `LARGEST_DIRECT_RADIUS`. */
export function directGaussian(image: ImageNode, sigma: number, border: Border): ImageNode {
  const radius = Math.ceil(3 * sigma);
  const bucket = RADIUS_BUCKETS.find((largest) => radius <= largest) as number;
  const weights = gaussianWeights(sigma, radius);
  const type = filteredType(image.type, border);
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(type, {
    name: 'gaussianBlur',
    inputs: [source],
    cost: (isOpaqueBytes(type) ? 1 : 2) * (3 * radius + 6),
    gpu(pass) {
      const { result } = pass;
      const { width, height } = result.region;
      pass.dispatch(
        gaussianShader({ format: type.format, border, opaque: type.opaque, radius: bucket }),
        { workgroups: [Math.ceil(width / tileFor(type.format, bucket).width), Math.ceil(height / RUN)] },
        { source, result, filterTaps: { weights } },
      );
    },
    cpu: (tile) => (isOpaqueBytes(type) ? blurBytes : blurFloats)(tile, tile.input(source), weights),
  });
}
