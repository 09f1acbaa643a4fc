import { SPAN_PIXELS } from '../../graph/cpu-pass.js';
import { type ImageNode, Input, pointwiseNode, sameRegion } from '../../graph/nodes.js';
import lumaWgsl from '../../kernel-kit/color/luma.wgsl';
import { imageInput } from '../../kernel-kit/image/image.js';
import maskWgsl from './mask.wgsl';

/** Multiplies alpha by the luma and the alpha of `cover`, an image of the same size. */
export function applyMask(image: ImageNode, cover: ImageNode): ImageNode {
  const mask = new Input(cover, sameRegion);
  return pointwiseNode(
    image,
    {
      name: 'mask',
      wgsl: [imageInput('mask', cover.type.format), lumaWgsl, maskWgsl].join('\n'),
      bindings: { mask },
      inputs: [mask],
      cost: 8,
      cpu: (tile) => ({ entry: 'mask', args: [tile.input(mask), tile.scratch(16 * SPAN_PIXELS)] }),
    },
    { opaque: false },
  );
}
