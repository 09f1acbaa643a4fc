import type { Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { grow } from '../../../core/region.js';
import { SPAN_PIXELS } from '../../../graph/cpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { type WorkgroupShape, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { defineShader } from '../../../wgsl/shader.js';
import bilateralWgsl from './bilateral.wgsl';

/** On the CPU, a block and its margins must fit a span. */
export const LARGEST_BILATERAL_RADIUS = 400;

const DISCS: WorkgroupShape = [16, 16];
/** On the CPU, the width in which a window of float rows stays in cache. */
const CPU_BLOCK = 128;
/** A span, and enough more that the ring's rows fall in different sets of the cache. */
const RING_PITCH = 16 * SPAN_PIXELS + 576;

const bilateralShader = defineShader('bilateral', ({ format, border }: { format: PixelFormat; border: Border }) => [
  workgroup(DISCS),
  pixelsWgsl,
  imageInput('source', format, border),
  imageOutput('result', format),
  bilateralWgsl,
]);

export interface Bilateral {
  readonly radius: number;
  readonly sigmaColor: number;
  readonly sigmaSpace: number;
  readonly border: Border;
}

/** The mean colour of a disc, weighted by nearness in place and in colour. Alpha stays as it is. */
export function bilateralMean(image: ImageNode, { radius, sigmaColor, sigmaSpace, border }: Bilateral): ImageNode {
  // Each weight is 2 to the power of these times the squared distances.
  const [colorFalloff, spaceFalloff] = [sigmaColor, sigmaSpace].map((sigma) => -Math.LOG2E / (2 * sigma * sigma));
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(image.type, {
    name: 'bilateral',
    inputs: [source],
    cost: 100 * radius * radius + 16,
    gpu(pass) {
      const { result } = pass;
      const bindings = { source, result, disc: { radius, colorFalloff, spaceFalloff } };
      pass.dispatch(bilateralShader({ format: result.format, border }), threadPerQuad(result.region), bindings);
    },
    cpu(tile) {
      const ring = tile.scratch((2 * radius + 2) * RING_PITCH);
      const disc = [radius, colorFalloff, spaceFalloff];
      tile.call('bilateral', tile.output, tile.input(source), ...disc, CPU_BLOCK, ring, RING_PITCH);
    },
  });
}
