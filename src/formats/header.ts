// What a file says about its picture, read with no codec. The readers never throw: damage is the decoder's to report.
import type { Size } from '../core/region.js';

/** Pixels to the inch, across and down. */
export interface Density {
  readonly x: number;
  readonly y: number;
}

export interface Metadata {
  /** A block in TIFF's form, with no prefix. */
  readonly exif?: Uint8Array;
  readonly xmp?: string;
  /** IPTC's records, without the Photoshop resource round them. */
  readonly iptc?: Uint8Array;
  readonly density?: Density;
}

/** The numbers of ITU-T H.273, as PNG's `cICP` and AVIF's `nclx` hold them. */
export interface CodePoints {
  readonly primaries: number;
  readonly transfer: number;
}

/** All that a file holds beside its pixels. Code points come before a profile. */
export interface Tags extends Metadata {
  readonly profile?: Uint8Array;
  readonly codePoints?: CodePoints;
}

export type ColorModel = 'gray' | 'rgb' | 'cmyk' | 'lab' | 'ycbcr' | 'unknown';

/** The size is the stored one, and 0 where the header is too broken to say. Its arrays may lie in the file's memory. */
export interface FileHeader extends Size, Tags {
  /** Of the values that a decoder finds, so a JPEG's is never `ycbcr`. */
  readonly model: ColorModel;
  /** Of each value. */
  readonly bits: number;
  /** As EXIF numbers it, where the format has its own way to say. */
  readonly orientation?: number;
  /** Frames or pages; by default 1. */
  readonly frameCount?: number;
  /** The file ends, or is damaged, before a page that it announces. */
  readonly lacksPages?: boolean;
  /** Its colours are multiplied by alpha, and sharp leaves them so. */
  readonly isPremultiplied?: boolean;
  /** Black is 16 of 255 and white is 235, and the decoder leaves them so. */
  readonly isLimitedGray?: boolean;
  /** A valid feature that decoders may lack, in words. Where one fails, that is the cause. */
  readonly rarity?: string;
  /** What the file has beside its frames, and no decoder gives, in words. */
  readonly extra?: string;
}

export const CENTIMETRES_PER_INCH = 2.54;
export const INCHES_PER_METRE = 100 / CENTIMETRES_PER_INCH;

/** Nothing, unless both are positive numbers. */
export function densityOf(x: number, y: number, unitsPerInch = 1): Density | undefined {
  // Whole pixels to the metre cannot hold 300 to the inch, so a count that is as near as they come stands for that.
  const perInch = (count: number): number => {
    const [exact, whole] = [count * unitsPerInch, Math.round(count * unitsPerInch)];
    return unitsPerInch < 1 && Math.abs(exact - whole) <= unitsPerInch / 2 ? whole : exact;
  };
  return x > 0 && y > 0 && Number.isFinite(x + y) ? { x: perInch(x), y: perInch(y) } : undefined;
}
