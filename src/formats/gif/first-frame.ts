import { allocatePixels } from '../../core/channels.js';
import { viewAs } from '../../core/memory.js';
import { isOpaque, type Picture } from '../../core/pixels.js';
import { areaOf } from '../../core/region.js';
import { checkIndex } from '../animation-index.js';
import { joinParts, littleEndianAt } from '../bytes.js';
import { damagedFile } from '../file-checks.js';
import type { Outline } from '../readers.js';
import { indexGif } from './gif-index.js';
import { decodeFrame } from './patches.js';

export function outline(bytes: Uint8Array): Outline {
  return { width: littleEndianAt(bytes, 6, 2), height: littleEndianAt(bytes, 8, 2), format: 'u8', channels: 4 };
}

/** A GIF as a still, by the rules that it plays by. Other decoders paint the background, or grow the canvas. */
export function read(bytes: Uint8Array, name: string, maxPixels: number, partial = false): Picture {
  // Zeros end a frame that is cut off, wherever in a sub-block that was.
  const file = partial ? joinParts([bytes, new Uint8Array(256)]) : bytes;
  const index = indexGif(file);
  const { width, height, frames, damage } = index;
  if (damage && !partial)
    throw damagedFile(name, `it ${damage}${frames.length > 0 ? '; openAnimation gives its whole frames' : ''}`);
  checkIndex(name, { ...index, frames: frames.slice(0, 1) }, maxPixels, Number.POSITIVE_INFINITY);
  const { patches, missing } = decodeFrame(file, frames[0], index);
  if (missing > 0 && !partial) throw damagedFile(name, `its first frame lacks ${missing} pixels`);

  const data = allocatePixels('u8', areaOf(index));
  const canvas = viewAs(Uint32Array, data);
  for (const { region, indices, palette } of patches) {
    const pitch = indices.length / region.height;
    for (let y = 0; y < region.height; y++) {
      const row = (region.y + y) * width + region.x;
      // Patches of one frame never both have a colour for a pixel.
      for (let x = 0; x < region.width; x++) canvas[row + x] |= palette[indices[y * pitch + x]];
    }
  }
  return { width, height, channels: 4, data, opaque: isOpaque(data), gray: false };
}
