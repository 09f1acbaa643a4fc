import { type Color, isGray } from '../../core/color.js';
import { type ImageNode, pointwiseNode } from '../../graph/nodes.js';
import flattenWgsl from './flatten.wgsl';
import overWgsl from './over.wgsl';

/** Lays the image over a colour. */
export function flattenOnto(image: ImageNode, background: Color): ImageNode {
  if (image.type.opaque) return image;
  return pointwiseNode(
    image,
    {
      name: 'flatten',
      wgsl: `${overWgsl}\n${flattenWgsl}`,
      bindings: { background },
      cpu: () => ({ entry: 'flatten', args: background }),
    },
    { opaque: background[3] === 1, gray: image.type.gray && isGray(background) },
  );
}
