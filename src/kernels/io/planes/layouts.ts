// How video's frames lie in memory: a plane of luma, and then two of chroma or one that holds both in turn.
import type { PlaneSampling } from '../../../core/abi.js';
import { clip, type Region, type Size } from '../../../core/region.js';
import type { StructValue } from '../../../core/structs.js';
import { type ImageType, planeOf } from '../../../graph/types.js';

export interface YuvLayout {
  /** A chroma sample stands for 2 to this power pixels across, and for 2 to the next down. */
  readonly shiftX: 0 | 1;
  readonly shiftY: 0 | 1;
  /** Over 8, a sample takes two bytes, the low one first. */
  readonly bits: 8 | 10 | 12;
  /** Cb and Cr alternate in one plane. */
  readonly isInterleaved?: boolean;
  /** How many unused bits lie below each sample. */
  readonly lowBits?: number;
}

/** By WebCodecs' names. It has none for P010, which is what hardware decoders call NV12 in 10 bits. */
export const YUV_LAYOUTS = {
  I420: { shiftX: 1, shiftY: 1, bits: 8 },
  I422: { shiftX: 1, shiftY: 0, bits: 8 },
  I444: { shiftX: 0, shiftY: 0, bits: 8 },
  NV12: { shiftX: 1, shiftY: 1, bits: 8, isInterleaved: true },
  I420P10: { shiftX: 1, shiftY: 1, bits: 10 },
  I422P10: { shiftX: 1, shiftY: 0, bits: 10 },
  I444P10: { shiftX: 0, shiftY: 0, bits: 10 },
  P010: { shiftX: 1, shiftY: 1, bits: 10, isInterleaved: true, lowBits: 6 },
  I420P12: { shiftX: 1, shiftY: 1, bits: 12 },
  I422P12: { shiftX: 1, shiftY: 0, bits: 12 },
  I444P12: { shiftX: 0, shiftY: 0, bits: 12 },
} as const satisfies Record<string, YuvLayout>;

/** Where a chroma sample lies across its two pixels. Down, it is always midway. */
export const CHROMA_SITINGS = ['left', 'center'] as const;

/** All that it takes to go between planes and an image's values. */
export interface YuvCoding extends YuvLayout {
  /** The shares of red and blue in luma. Without them, the planes are green, blue and red. */
  readonly weights?: readonly [red: number, blue: number];
  readonly fullRange: boolean;
  readonly isCentered: boolean;
}

/** Luma comes first. An odd side has a chroma sample for its last pixel alone. */
export function planeTypes(size: Size, { shiftX, shiftY, bits, isInterleaved }: YuvLayout): ImageType[] {
  const format = bits > 8 ? 'u16' : 'u8';
  const width = ((size.width + shiftX) >> shiftX) * (isInterleaved ? 2 : 1);
  const chroma = planeOf({ width, height: (size.height + shiftY) >> shiftY }, format);
  return [planeOf(size, format), chroma, ...(isInterleaved ? [] : [chroma])];
}

export function samplingOf(size: Size, coding: YuvCoding): StructValue<typeof PlaneSampling> {
  const { shiftX, shiftY, bits, isInterleaved, lowBits = 0, isCentered } = coding;
  return {
    shift: [shiftX, shiftY],
    last: [(size.width - 1) >> shiftX, (size.height - 1) >> shiftY],
    step: isInterleaved ? 2 : 1,
    isCentered: isCentered ? shiftX : 0,
    lowBits,
    top: 2 ** bits - 1,
  };
}

/** The part of a chroma plane that some pixels are interpolated from. It may reach past the plane. */
export function chromaRound({ x, y, width, height }: Region, { shiftX, shiftY, isInterleaved }: YuvLayout): Region {
  const step = isInterleaved ? 2 : 1;
  const [left, top] = [(x >> shiftX) - shiftX, (y >> shiftY) - shiftY];
  const [right, bottom] = [((x + width - 1) >> shiftX) + shiftX, ((y + height - 1) >> shiftY) + shiftY];
  return { x: left * step, y: top, width: (right + 1 - left) * step, height: bottom + 1 - top };
}

/** The pixels that a part of a chroma plane stands for. */
export function pixelsUnder(chroma: Region, size: Size, { shiftX, shiftY, isInterleaved }: YuvLayout): Region {
  const [across, down] = [isInterleaved ? 1 : 1 << shiftX, 1 << shiftY];
  const { x, y, width, height } = chroma;
  return clip({ x: x * across, y: y * down, width: width * across, height: height * down }, size);
}
