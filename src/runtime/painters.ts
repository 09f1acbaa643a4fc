// What the engine asks of a platform's renderers. It lays text out and sizes an SVG itself, so they come out alike on each.
import type { Color } from '../core/color.js';
import type { Picture } from '../core/pixels.js';
import type { Region, Size } from '../core/region.js';
import type { SvgDocument } from '../formats/svg.js';

/** The names that stand for a kind of font. */
export const GENERIC_FAMILIES = ['sans-serif', 'serif', 'monospace', 'cursive', 'fantasy', 'system-ui'];

export interface Font {
  /** In order of preference. They are users' text. */
  readonly families: readonly string[];
  /** The em, in pixels. */
  readonly size: number;
  readonly bold: boolean;
  readonly italic: boolean;
}

/** Users' text, with no control character. */
export interface TextLine {
  readonly text: string;
  /** The direction of its paragraph. */
  readonly isRightToLeft?: boolean;
}

/** A drawn line, as RGBA with straight alpha. It is placed relative to the left end of its baseline. */
export interface Ink extends Region {
  readonly data: Uint8Array | Uint8ClampedArray;
}

export interface TextPainter {
  /** Makes a TrueType or OpenType file known under a family's name. It is called once for each name. */
  addFont(bytes: Uint8Array, family: string): Promise<void>;
  /** How far the line moves the pen, in pixels. */
  measure(line: TextLine, font: Font): Promise<number>;
  /** The colour's alpha is ignored. */
  draw(line: TextLine, font: Font, color: Color): Promise<Ink>;
}

/** It reaches no file and no address. `name` is what messages call the document. */
export type SvgPainter = (svg: SvgDocument, size: Size, name: string) => Promise<Picture>;
