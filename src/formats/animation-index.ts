import { KilnError } from '../core/errors.js';
import { checkPixelCount } from '../core/pixels.js';
import { areaOf, type Region, type Size } from '../core/region.js';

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
