import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { type Color, color } from '../../core/color.js';
import { isPlainObject } from '../../core/errors.js';
import {
  boolean,
  choice,
  integer,
  lowerCased,
  number,
  Parameter,
  satisfying,
  type ValuesOf,
} from '../../core/parameters.js';
import { FILE_FORMATS, type FileFormat, formatNamed } from '../../formats/file-formats.js';
import type { Density } from '../../formats/header.js';
import { CHROMA_SUBSAMPLINGS } from '../../runtime/codecs.js';

export const METADATA_KINDS = ['exif', 'location', 'xmp', 'iptc', 'density'] as const;
export type MetadataKind = (typeof METADATA_KINDS)[number];

/** An option that the format cannot honour is named in a warning. */
export interface EncodeOptions extends Abortable {
  /** From 1 to 100, for JPEG, WebP, AVIF and GIF. */
  quality?: number;
  /** For WebP and AVIF. PNG, TIFF, BMP, PPM and PGM always are, and a GIF is where its colours fit. */
  lossless?: boolean;
  /** For JPEG and PNG: a file that shows a coarse picture while it loads. */
  progressive?: boolean;
  /** For PNG and GIF: a palette of at most so many colours, from 2 to 256. */
  colors?: number;
  /** From 0, the default, to 1: how far a palette's colours are mixed to come nearer to the true ones. */
  dither?: number;
  /** From 0 to 10: more time, for a smaller file. */
  effort?: number;
  /** For JPEG and AVIF. A JPEG has `4:4:4` by default from quality 90 up. */
  chromaSubsampling?: '4:2:0' | '4:4:4';
  /** The opaque CSS colour that transparency is laid over in JPEG, PPM and PGM; by default white. */
  background?: string;
  /** What to keep from the file that this image's chain was opened from. `true` is all but `iptc`. */
  keepMetadata?: boolean | readonly MetadataKind[];
  /** Written as EXIF, in place of any that is kept. */
  copyright?: string;
  artist?: string;
  /** Pixels to the inch. */
  density?: number | { x: number; y: number };
}

export interface SaveOptions extends EncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: FileFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

export const FORMAT = new Parameter<FileFormat>(
  { kind: 'choice', expected: `one of ${FILE_FORMATS.join(', ')}` },
  formatNamed,
);

const TEXT = satisfying<string>(
  'text',
  'text of up to 4000 characters',
  (it) => typeof it === 'string' && /^[^\0]{0,4000}$/.test(it),
).optional();
const PER_INCH = number(1, 65535).parse;

export const ENCODE_OPTIONS = {
  quality: integer(1, 100).optional(),
  lossless: boolean().optional(),
  progressive: boolean().optional(),
  colors: integer(2, 256).optional(),
  dither: number(0, 1).optional(),
  effort: integer(0, 10).optional(),
  chromaSubsampling: choice(CHROMA_SUBSAMPLINGS).optional(),
  background: new Parameter<string, Color>({ kind: 'color', expected: 'an opaque CSS colour' }, (input) => {
    const parsed = color().parse(input);
    return parsed?.[3] === 1 ? parsed : undefined;
  }).optional(),
  keepMetadata: new Parameter<EncodeOptions['keepMetadata'], boolean | readonly MetadataKind[]>(
    { kind: 'list', expected: `true, false or a list of ${METADATA_KINDS.join(', ')}` },
    (input) => {
      if (!Array.isArray(input)) return boolean().parse(input);
      const kinds = Array.from(input, lowerCased) as MetadataKind[];
      return kinds.every((kind) => METADATA_KINDS.includes(kind)) ? kinds : undefined;
    },
  ).default(false),
  copyright: TEXT,
  artist: TEXT,
  density: new Parameter<EncodeOptions['density'], Density>(
    { kind: 'size', expected: 'a number from 1 to 65535, or { x, y } of two' },
    (input) => {
      const [x, y] = (isPlainObject(input) ? [input.x, input.y] : [input, input]).map(PER_INCH);
      return x && y ? { x, y } : undefined;
    },
  ).optional(),
  signal: signalParameter,
};

export const SAVE_OPTIONS = { ...ENCODE_OPTIONS, format: FORMAT.optional(), overwrite: boolean().default(true) };

export type EncodeSettings = ValuesOf<typeof ENCODE_OPTIONS>;
