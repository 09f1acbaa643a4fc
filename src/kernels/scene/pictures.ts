import type { Size } from '../../core/region.js';
import type { ImageType } from '../../graph/types.js';

/** The type of what the renderers draw. */
export function opaquePicture({ width, height }: Size): ImageType {
  return { kind: 'image', width, height, format: 'u8', opaque: true, gray: false };
}

/** Pads each list to four floats, for a CPU kernel's class of vectors. */
export function packVectors(lists: readonly (readonly number[])[]): Float32Array {
  const packed = new Float32Array(4 * lists.length);
  for (const [i, list] of lists.entries()) packed.set(list, 4 * i);
  return packed;
}
