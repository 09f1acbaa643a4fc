import { CLAMP, TRANSPARENT, ViewHeader, WRAP } from '../../generated/abi.as';

/**
 * A region of an image in this thread's memory. A row may be read or written up to the next multiple of 4 pixels or,
 * where there is one channel, of 16.
 */
@unmanaged
export class View extends ViewHeader {
  /** The address of a pixel, by its position in the whole image. */
  at(x: i32, y: i32): usize {
    return this.data + (y - this.y) * this.pitch + (x - this.x) * this.pixelBytes;
  }
}

/** The pixel that stands at `index` on an axis of `size` pixels, or -1 where there is none. */
export function foldIndex(index: i32, size: i32, border: i32): i32 {
  if (<u32>index < <u32>size) return index;
  if (border == TRANSPARENT) return -1;
  if (border == WRAP) return ((index % size) + size) % size;
  if (border == CLAMP || size == 1) return index < 0 ? 0 : size - 1;
  const phase = abs(index) % (2 * size - 2);
  return phase < size ? phase : 2 * size - 2 - phase;
}
