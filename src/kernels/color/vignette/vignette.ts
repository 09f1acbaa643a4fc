import type { Vignette } from '../../../core/abi.js';
import { type Color, isGray } from '../../../core/color.js';
import type { StructValue } from '../../../core/structs.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import vignetteWgsl from './vignette.wgsl';

/** Distances are from the centre, on ellipses of the image's shape, and 1 at its corners. */
export interface Falloff {
  readonly radius: number;
  readonly feather: number;
  readonly strength: number;
}

const vignette = definePointwise<{ settings: StructValue<typeof Vignette>; isGrayTint: boolean }>({
  name: 'vignette',
  wgsl: vignetteWgsl,
  keepsAlpha: true,
  cost: 8,
  result: ({ gray }, { isGrayTint }) => ({ gray: gray && isGrayTint }),
});

/** Mixes `color` in, from none at `radius` to `strength` a `feather` further out. */
export function applyVignette(image: ImageNode, color: Color, { radius, feather, strength }: Falloff): ImageNode {
  const { width, height } = image.type;
  const settings = {
    color: color.slice(0, 3),
    strength,
    center: [(width - 1) / 2, (height - 1) / 2],
    scale: [Math.SQRT2 / width, Math.SQRT2 / height],
    radius,
    steepness: 1 / feather,
  };
  return vignette(image, { settings, isGrayTint: isGray(color) });
}
