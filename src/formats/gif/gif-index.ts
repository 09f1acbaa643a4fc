import { type AnimationIndex, type Disposal, type FrameEntry, hasText, numberAt } from '../animation-index.js';
import { dataViewOf } from '../signatures.js';

/** Where a palette's red, green and blue bytes lie in the file. */
export interface PaletteEntry {
  readonly start: number;
  readonly colors: number;
}

export interface GifFrame extends FrameEntry {
  readonly palette: PaletteEntry;
  readonly transparentIndex: number | undefined;
  readonly interlaced: boolean;
  /** Where the frame's control block has its fields, if it has one. */
  readonly controlStart: number | undefined;
  /** The compressed pixels: the minimum code size, and then sub-blocks. */
  readonly dataStart: number;
  readonly dataEnd: number;
}

export interface GifIndex extends AnimationIndex<GifFrame> {
  /** Where the loop block has its count, if there is one. */
  readonly loopStart: number | undefined;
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
  const repeats = loopStart === undefined ? 0 : numberAt(bytes, loopStart, 2) || Number.POSITIVE_INFINITY;
  const damage = damageAt(bytes, at, controlStart !== undefined);
  return { width: numberAt(bytes, 6, 2), height: numberAt(bytes, 8, 2), frames, repeats, loopStart, unclosed, damage };
}

/** Overwrites the delays, and the loop count if there is one, in a file whose frames all have control blocks. */
export function retimeGif(bytes: Uint8Array, delaysMs: readonly number[], repeats: number): void {
  const { frames, loopStart } = indexGif(bytes);
  const view = dataViewOf(bytes);
  for (const [i, { controlStart }] of frames.entries()) {
    if (controlStart !== undefined) view.setUint16(controlStart + 1, delaysMs[i] / 10, true);
  }
  if (loopStart !== undefined) view.setUint16(loopStart, Number.isFinite(repeats) ? repeats : 0, true);
}

/** `at` is where the blocks stop. A file may simply end there, unless a control block has promised another frame. */
function damageAt(bytes: Uint8Array, at: number, expectsFrame: boolean): string | undefined {
  if (at > bytes.length || (at === bytes.length && expectsFrame)) return `is cut off after ${bytes.length} bytes`;
  if (at === bytes.length || bytes[at] === TRAILER) return undefined;
  return `is damaged at byte ${at}: expected a block, got 0x${bytes[at].toString(16).padStart(2, '0')}`;
}

function frameAt(bytes: Uint8Array, at: number, globalPalette: PaletteEntry, controlStart?: number): GifFrame {
  const [x, y, width, height] = [1, 3, 5, 7].map((offset) => numberAt(bytes, at + offset, 2));
  const flags = bytes[at + 9];
  const localPalette = paletteAt(at + DESCRIPTOR_BYTES, flags);
  const dataStart = endOf(localPalette);
  const control = (offset: number, length: number): number =>
    controlStart === undefined ? 0 : numberAt(bytes, controlStart + offset, length);
  return {
    region: { x, y, width, height },
    delayMs: 10 * control(1, 2),
    disposal: DISPOSALS[(control(0, 1) >> 2) & 7],
    palette: localPalette.colors > 0 ? localPalette : globalPalette,
    transparentIndex: control(0, 1) & 1 ? control(3, 1) : undefined,
    interlaced: (flags & 0x40) !== 0,
    controlStart,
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
