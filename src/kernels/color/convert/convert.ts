import type { PixelFormat } from '../../../core/pixels.js';
import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import convertWgsl from './convert.wgsl';

/** The image's stored values, in another format. */
export function convertFormat(image: ImageNode, format: PixelFormat): ImageNode {
  if (image.type.format === format) return image;
  return pointwiseNode(image, { name: 'convert', wgsl: convertWgsl, bindings: {}, isolated: true }, { format });
}
