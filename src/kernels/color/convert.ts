import type { SampleFormat } from '../../core/layout.js';
import { type ImageNode, pointwiseNode } from '../../graph/nodes.js';

/** The image's stored values, in another format. The run's load and store do the converting. */
export function convertFormat(image: ImageNode, format: SampleFormat): ImageNode {
  const { opaque, gray } = image.type;
  if (image.type.format === format) return image;
  return pointwiseNode(image, { name: 'convert', isolated: true }, { format, opaque, gray });
}
