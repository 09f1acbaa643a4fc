import { type Color, isGray } from '../../../core/color.js';
import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import vignetteWgsl from './vignette.wgsl';

/** Distances are from the centre, on ellipses of the image's shape, and 1 at its corners. */
export interface Falloff {
  readonly radius: number;
  readonly feather: number;
  readonly strength: number;
}

/** Mixes `color` in, from none at `radius` to `strength` a `feather` further out. */
export function applyVignette(image: ImageNode, color: Color, { radius, feather, strength }: Falloff): ImageNode {
  const { width, height, gray } = image.type;
  // In the order of the class in vignette.as.ts.
  const settings = {
    color: color.slice(0, 3),
    strength,
    center: [(width - 1) / 2, (height - 1) / 2],
    scale: [Math.SQRT2 / width, Math.SQRT2 / height],
    radius,
    steepness: 1 / feather,
  };
  return pointwiseNode(
    image,
    {
      name: 'vignette',
      wgsl: vignetteWgsl,
      bindings: { settings },
      keepsAlpha: true,
      cost: 8,
      cpu: (tile) => ({ entry: 'vignette', args: [tile.read(Float32Array.from(Object.values(settings).flat()))] }),
    },
    { gray: gray && isGray(color) },
  );
}
