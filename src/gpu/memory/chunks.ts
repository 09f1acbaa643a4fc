// Large data crosses the bus in chunks, so that the host copies one while the device copies another.
import { roundUp } from '../../core/memory.js';

/** Each chunk costs a submission. On an H100, a 4K frame of YUV takes 5.8 ms there and back, and 6.6 in chunks from 1 MiB. */
const SMALLEST_CHUNK = 2 ** 22;
/** Nothing overlaps the first and the last chunk, so data is cut into about this many. */
const FEWEST_CHUNKS = 4;
/** Enough that neither the host nor the device waits for a staging buffer. */
export const FEWEST_BUFFERS = 3;

export interface Chunk {
  readonly offset: number;
  readonly size: number;
}

export function cutIntoChunks(byteLength: number, largest: number): Chunk[] {
  const step = Math.min(largest, roundUp(Math.max(1, byteLength / FEWEST_CHUNKS), SMALLEST_CHUNK));
  return Array.from({ length: Math.ceil(byteLength / step) }, (_, i) => ({
    offset: i * step,
    size: Math.min(step, byteLength - i * step),
  }));
}
