import type { SampleFormat } from '../../../core/layout.js';
import type { Size } from '../../../core/region.js';
import type { ImageNode } from '../../../graph/nodes.js';
import type { Axis } from './axis.js';
import { resample } from './resample.js';
import { resizedAxis, type SmoothFilter } from './resize-filters.js';

interface Stretching {
  readonly name: string;
  readonly shape: SmoothFilter['shape'];
  readonly format: SampleFormat;
}

/** The whole image at another size, for kernels that need a copy of it. */
export function stretch(image: ImageNode, size: Size, { name, shape, format }: Stretching): ImageNode {
  const { width, height, opaque } = image.type;
  const axis = (from: number, to: number): Axis => resizedAxis({ shape, antialias: true }, from, to, 0, to);
  const settings = { name, format, opaque, premultiplies: true, unpremultiplies: true };
  return resample(image, axis(width, size.width), axis(height, size.height), settings);
}
