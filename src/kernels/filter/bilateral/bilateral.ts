import { SPAN_BYTES } from '../../../core/abi.js';
import type { Border } from '../../../core/border.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import bilateralWgsl from './bilateral.wgsl';

/** On the CPU, a block and its margins must fit a span. */
export const LARGEST_BILATERAL_RADIUS = 400;

const DISCS: WorkgroupShape = [16, 16];
/** On the CPU, the width in which a window of float rows stays in cache. */
const CPU_BLOCK = 128;
/** A span, and enough more that the ring's rows fall in different sets of the cache. */
const RING_PITCH = SPAN_BYTES + 576;

const bilateral = defineFilter<{ radius: number; colorFalloff: number; spaceFalloff: number; border: Border }>({
  name: 'bilateral',
  radius: ({ radius }) => radius,
  cost: ({ radius }) => 100 * radius * radius + 16,
  alpha: 'kept',
  keepsGray: true,
  gpu: (pass, { bindings }) =>
    dispatchQuads(pass, { label: 'bilateral', modules: [bilateralWgsl], workgroup: DISCS }, bindings),
  cpu(args, tile) {
    const ring = tile.scratch((2 * args.radius + 2) * RING_PITCH);
    return wasm.bilateral({ block: CPU_BLOCK, ring, pitch: RING_PITCH, ...args });
  },
});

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
  return bilateral(image, { radius, colorFalloff, spaceFalloff, border });
}
