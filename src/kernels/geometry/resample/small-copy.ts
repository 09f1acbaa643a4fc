import type { Size } from '../../../core/region.js';
import type { ImageNode } from '../../../graph/nodes.js';
import type { Axis } from './axis.js';
import { resample } from './resample.js';
import { resizedAxis } from './resize-filters.js';

/** The whole image averaged by area into floats, for a kernel that needs only its outlines. */
export function smallCopy(image: ImageNode, size: Size, alpha: 'straight' | 'premultiplied' = 'straight'): ImageNode {
  const axis = (side: keyof Size): Axis =>
    resizedAxis({ shape: 'area', antialias: true }, image.type[side], size[side], 0, size[side]);
  const weighting = { opaque: image.type.opaque, premultiplies: true, unpremultiplies: alpha === 'straight' };
  return resample(image, axis('width'), axis('height'), { name: 'small copy', format: 'f32', ...weighting });
}
