// Non-local means (Buades, Coll and Morel): a pixel becomes the mean of those near it, each weighted by how like its own
// the 5×5 patch round it is. For each offset, the patches' distances are box sums of one image of squared differences.
import type { Border } from '../../../core/border.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import denoiseWgsl from './denoise.wgsl';

const PATCH_RADIUS = 2;
const PATCH_SAMPLES = 3 * (2 * PATCH_RADIUS + 1) ** 2;
/** A thread has a column of ROWS pixels. With 8, its patches and its sums just fit a card's registers. */
const [THREADS, ROWS] = [64, 8];
/** On the CPU, a block whose planes of floats stay in the second-level cache. */
const [BLOCK_WIDTH, BLOCK_HEIGHT] = [256, 48];
/** The colours, the sums and the total, the squared differences, and the weights. */
const CPU_PLANES = 9;

const nonLocalMeans = defineFilter<{ radius: number; expected: number; falloff: number; border: Border }>({
  name: 'denoise',
  radius: ({ radius }) => radius + PATCH_RADIUS,
  cost: ({ radius }) => 40 * (2 * radius + 1) ** 2,
  alpha: 'kept',
  keepsGray: true,
  acceptsGray: true,
  gpu(pass, { bindings }) {
    const { result } = pass;
    pass.dispatch(
      { label: 'denoise', modules: [denoiseWgsl], workgroup: [THREADS, 1], constants: { ROWS } },
      { workgroups: [result.region.width / (THREADS - 2 * PATCH_RADIUS), result.region.height / ROWS] },
      { ...bindings, result },
    );
  },
  cpu(args, tile) {
    const margins = 2 * (args.radius + PATCH_RADIUS);
    const pitch = 4 * roundUp(BLOCK_WIDTH + margins + 8, 4);
    const planeBytes = pitch * (BLOCK_HEIGHT + margins);
    const planes = tile.scratch(CPU_PLANES * planeBytes);
    return wasm.denoise({ blockWidth: BLOCK_WIDTH, blockHeight: BLOCK_HEIGHT, planes, planeBytes, pitch, ...args });
  },
});

/** `sigma` is the noise's deviation, and `radius` that of the square in which like patches are looked for. */
export function removeNoise(
  image: ImageNode,
  { sigma, radius, border }: { sigma: number; radius: number; border: Border },
): ImageNode {
  // Fitted to the best PSNR on six photos, in colour and in grey, with noise of 5 to 50 levels.
  const h = sigma * Math.min(1.05, Math.max(0.45, 0.29 * sigma ** -0.35));
  // Noise alone puts two patches `expected` apart. A weight is 2 to the power of `falloff` times any more than that.
  const [expected, falloff] = [2 * sigma * sigma * PATCH_SAMPLES, -Math.LOG2E / (h * h * PATCH_SAMPLES)];
  return nonLocalMeans(image, { radius, expected, falloff, border });
}
