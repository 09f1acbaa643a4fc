import { allocateBytes } from '../../core/memory.js';
import type { AnimationIndex, FrameEntry } from '../animation-index.js';
import { hasText, littleEndianAt } from '../bytes.js';
import { FLAG } from './header.js';

export interface WebpFrame extends FrameEntry {
  /** It is laid over the canvas. Otherwise it replaces its rectangle, alpha and all. */
  readonly blends: boolean;
  /** The chunks that hold its picture. */
  readonly picture: Uint8Array;
}

export interface WebpIndex extends AnimationIndex<WebpFrame> {
  /** The chunk with the colour profile, or nothing. */
  readonly profile: Uint8Array;
}

const FILE_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const FRAME_HEADER_BYTES = 16;
// The VP8X chunk comes first, and these are its fields' places in the file.
const [FLAGS_AT, WIDTH_AT, HEIGHT_AT, FEATURES_END] = [20, 24, 27, 30];

export function isAnimatedWebp(bytes: Uint8Array): boolean {
  return hasText(bytes, 0, 'RIFF') && hasText(bytes, 8, 'WEBPVP8X') && (bytes[FLAGS_AT] & FLAG.animation) !== 0;
}

/** Finds the whole frames. It never throws: what stops it early is given as `damage`. */
export function indexWebp(bytes: Uint8Array): WebpIndex {
  const end = CHUNK_HEADER_BYTES + littleEndianAt(bytes, 4, 4);
  const frames: WebpFrame[] = [];
  let profile = bytes.subarray(0, 0);
  let plays = 1;
  let damage: string | undefined;
  for (let at = FILE_HEADER_BYTES; at < end && !damage; ) {
    const [start, length] = [at + CHUNK_HEADER_BYTES, littleEndianAt(bytes, at + 4, 4)];
    const next = start + length + (length % 2);
    if (start + length > bytes.length) damage = `is cut off after ${bytes.length} bytes`;
    else if (hasText(bytes, at, 'ANMF')) frames.push(frameOf(bytes.subarray(start, next)));
    else if (hasText(bytes, at, 'ANIM')) plays = littleEndianAt(bytes, start + 4, 2) || Number.POSITIVE_INFINITY;
    else if (hasText(bytes, at, 'ICCP')) profile = bytes.subarray(at, next);
    at = next;
  }
  const [width, height] = [WIDTH_AT, HEIGHT_AT].map((at) => 1 + littleEndianAt(bytes, at, 3));
  return { width, height, frames, repeats: plays - 1, damage, profile };
}

function frameOf(chunk: Uint8Array): WebpFrame {
  const [x, y, width, height, delayMs] = [0, 3, 6, 9, 12].map((at) => littleEndianAt(chunk, at, 3));
  const flags = chunk[15];
  return {
    region: { x: 2 * x, y: 2 * y, width: width + 1, height: height + 1 },
    delayMs,
    disposal: flags & 1 ? 'clear' : 'keep',
    blends: (flags & 2) === 0,
    picture: chunk.subarray(FRAME_HEADER_BYTES),
  };
}

/** A frame's own picture as a file, which any WebP decoder takes. */
export function stillOfFrame({ profile }: WebpIndex, { region, picture }: WebpFrame): Uint8Array {
  const file = allocateBytes(FEATURES_END + profile.length + picture.length);
  const view = new DataView(file.buffer);
  file.set(new TextEncoder().encode('RIFF....WEBPVP8X'));
  view.setUint32(4, file.length - CHUNK_HEADER_BYTES, true);
  view.setUint32(FLAGS_AT - 4, FEATURES_END - FLAGS_AT, true);
  file[FLAGS_AT] = FLAG.alpha | (profile.length > 0 ? FLAG.profile : 0);
  view.setUint16(WIDTH_AT, region.width - 1, true);
  view.setUint16(HEIGHT_AT, region.height - 1, true);
  file.set(profile, FEATURES_END);
  file.set(picture, FEATURES_END + profile.length);
  return file;
}
