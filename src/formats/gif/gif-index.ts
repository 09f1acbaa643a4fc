import type { AnimationIndex, Disposal, FrameEntry } from '../animation-index.js';
import { hasText, littleEndianAt } from '../bytes.js';

/** Where a palette's red, green and blue bytes lie in the file. */
export interface PaletteEntry {
  readonly start: number;
  readonly colors: number;
}

export interface GifFrame extends FrameEntry {
  readonly palette: PaletteEntry;
  readonly transparentIndex: number | undefined;
  readonly interlaced: boolean;
  /** The compressed pixels: the minimum code size, and then sub-blocks. */
  readonly dataStart: number;
  readonly dataEnd: number;
}

export interface GifIndex extends AnimationIndex<GifFrame> {
  /** The frame that the file ends in, between two sub-blocks. Only decoding can tell whether it is whole. */
  readonly unclosed: GifFrame | undefined;
}

const HEADER_BYTES = 13;
const DESCRIPTOR_BYTES = 10;
const [EXTENSION, IMAGE, TRAILER] = [0x21, 0x2c, 0x3b];
const [CONTROL_LABEL, APPLICATION_LABEL] = [0xf9, 0xff];
const LOOP_APPLICATIONS = ['\x0bNETSCAPE2.0', '\x0bANIMEXTS1.0'];
/** 4 is in no standard, but early encoders wrote it for 3, and browsers follow them. */
const DISPOSALS: readonly Disposal[] = ['keep', 'keep', 'clear', 'restore', 'restore', 'keep', 'keep', 'keep'];

/** Finds the whole frames. It never throws: what stops it early is given as `damage`. */
export function indexGif(bytes: Uint8Array): GifIndex {
  const globalPalette = paletteAt(HEADER_BYTES, bytes[10]);
  const frames: GifFrame[] = [];
  let loopStart: number | undefined;
  let unclosed: GifFrame | undefined;
  let controlStart: number | undefined;
  let at = endOf(globalPalette);
  while (bytes[at] === EXTENSION || bytes[at] === IMAGE) {
    if (bytes[at] === IMAGE) {
      const frame = frameAt(bytes, at, globalPalette, controlStart);
      at = frame.dataEnd;
      if (at <= bytes.length) frames.push(frame);
      else if (at === bytes.length + 1) unclosed = frame;
      controlStart = undefined;
      continue;
    }
    if (bytes[at + 1] === CONTROL_LABEL && bytes[at + 2] >= 4) controlStart = at + 3;
    if (bytes[at + 1] === APPLICATION_LABEL) loopStart = findLoopCount(bytes, at + 2) ?? loopStart;
    at = endOfSubBlocks(bytes, at + 2);
  }
  const repeats = loopStart === undefined ? 0 : littleEndianAt(bytes, loopStart, 2) || Number.POSITIVE_INFINITY;
  const damage = damageAt(bytes, at, controlStart !== undefined);
  return { width: littleEndianAt(bytes, 6, 2), height: littleEndianAt(bytes, 8, 2), frames, repeats, unclosed, damage };
}

/** `at` is where the blocks stop. A file may simply end there, unless a control block has promised another frame. */
function damageAt(bytes: Uint8Array, at: number, expectsFrame: boolean): string | undefined {
  if (at > bytes.length || (at === bytes.length && expectsFrame)) return `is cut off after ${bytes.length} bytes`;
  if (at === bytes.length || bytes[at] === TRAILER) return undefined;
  return `is damaged at byte ${at}: expected a block, got 0x${bytes[at].toString(16).padStart(2, '0')}`;
}

function frameAt(bytes: Uint8Array, at: number, globalPalette: PaletteEntry, controlStart?: number): GifFrame {
  const [x, y, width, height] = [1, 3, 5, 7].map((offset) => littleEndianAt(bytes, at + offset, 2));
  const flags = bytes[at + 9];
  const localPalette = paletteAt(at + DESCRIPTOR_BYTES, flags);
  const dataStart = endOf(localPalette);
  const control = (offset: number, length: number): number =>
    controlStart === undefined ? 0 : littleEndianAt(bytes, controlStart + offset, length);
  return {
    region: { x, y, width, height },
    delayMs: 10 * control(1, 2),
    disposal: DISPOSALS[(control(0, 1) >> 2) & 7],
    palette: localPalette.colors > 0 ? localPalette : globalPalette,
    transparentIndex: control(0, 1) & 1 ? control(3, 1) : undefined,
    interlaced: (flags & 0x40) !== 0,
    dataStart,
    dataEnd: endOfSubBlocks(bytes, dataStart + 1),
  };
}

/** The screen's flags and a frame's say in the same bits whether a palette follows, and how long it is. */
function paletteAt(start: number, flags: number): PaletteEntry {
  return { start, colors: flags & 0x80 ? 2 << (flags & 7) : 0 };
}

function endOf({ start, colors }: PaletteEntry): number {
  return start + 3 * colors;
}

/** Past the end of the file, where that is cut off. */
function endOfSubBlocks(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] > 0) at += 1 + bytes[at];
  return at + 1;
}

function findLoopCount(bytes: Uint8Array, start: number): number | undefined {
  if (!LOOP_APPLICATIONS.some((name) => hasText(bytes, start, name))) return undefined;
  for (let at = start + 1 + bytes[start]; bytes[at] > 0; at += 1 + bytes[at]) {
    if (bytes[at] >= 3 && bytes[at + 1] === 1) return at + 2;
  }
  return undefined;
}
