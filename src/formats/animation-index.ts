import { KilnError } from '../core/errors.js';
import { checkPixelCount } from '../core/pixels.js';
import { areaOf, type Region, type Size } from '../core/region.js';
import { dataViewOf, latin1 } from './signatures.js';

/** What happens to a frame's rectangle once the frame has been shown. */
export type Disposal = 'keep' | 'clear' | 'restore';

export interface FrameEntry {
  /** As it is stored, which may be past the canvas. */
  readonly region: Region;
  readonly delayMs: number;
  readonly disposal: Disposal;
}

/** What an animated file says of itself, found without decoding a pixel. The size is that of the canvas. */
export interface AnimationIndex<Frame extends FrameEntry = FrameEntry> extends Size {
  readonly frames: readonly Frame[];
  /** How often it plays again after the first time. */
  readonly repeats: number;
  /** Why the frames stop before the file should, in words that follow the file's name. */
  readonly damage?: string;
}

/** Refuses a file with nothing to show, or with too much, before any memory is taken on its word. */
export function checkIndex(name: string, index: AnimationIndex, maxPixels: number, maxTotalPixels: number): void {
  const { width, height, frames, damage } = index;
  if (frames.length === 0) {
    throw new KilnError('damaged-file', `${name} ${damage ? `${damage}, and has no whole frame` : 'has no frames'}`);
  }
  if (areaOf(index) === 0) throw new KilnError('damaged-file', `${name} has no canvas: its size is ${width}×${height}`);
  checkPixelCount(name, width, height, maxPixels);
  let total = 0;
  for (const [i, { region }] of frames.entries()) {
    checkPixelCount(`frame ${i} of ${name}`, region.width, region.height, maxPixels);
    // What lies past the canvas has to be decoded too.
    total += Math.max(areaOf(index), areaOf(region));
  }
  if (total <= maxTotalPixels) return;
  throw new KilnError(
    'too-large',
    `${name}: ${frames.length} frames with ${total} pixels in all are over the limit of ${maxTotalPixels}, which the maxTotalPixels option raises`,
  );
}

/** Whether `text` stands in the bytes at `offset`. */
export function hasText(bytes: Uint8Array, offset: number, text: string): boolean {
  return latin1(bytes.subarray(offset, offset + text.length)) === text;
}

/** A little-endian number of `length` bytes. Those past the end count as 0. */
export function numberAt(bytes: Uint8Array, offset: number, length: number): number {
  let value = 0;
  for (let i = length - 1; i >= 0; i--) value = 256 * value + (bytes[offset + i] ?? 0);
  return value;
}

/** The name of the format, where the file is an animation of a kind that Kiln cannot play. */
export function unreadAnimation(bytes: Uint8Array): string | undefined {
  if (hasText(bytes, 4, 'ftypavis')) return 'AVIF';
  if (!hasText(bytes, 0, '\x89PNG')) return undefined;
  const view = dataViewOf(bytes);
  for (let at = 8; at + 8 <= bytes.length && !hasText(bytes, at + 4, 'IDAT'); at += 12 + view.getUint32(at)) {
    if (hasText(bytes, at + 4, 'acTL')) return 'PNG';
  }
  return undefined;
}
