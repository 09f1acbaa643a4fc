import { KilnError, show } from '../core/errors.js';

/** The formats that an image can be written in. */
export const FILE_FORMATS = ['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif', 'bmp', 'ppm', 'pgm'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

/** What a format can hold. */
interface Capacity {
  readonly alpha: boolean;
  /** 16 bits a channel. */
  readonly deep: boolean;
  readonly longestSide: number;
}

const ANY_SIDE = Number.POSITIVE_INFINITY;

export const CAPACITIES: Readonly<Record<FileFormat, Capacity>> = {
  png: { alpha: true, deep: true, longestSide: ANY_SIDE },
  jpeg: { alpha: false, deep: false, longestSide: 65500 },
  webp: { alpha: true, deep: false, longestSide: 16383 },
  avif: { alpha: true, deep: false, longestSide: 16384 },
  tiff: { alpha: true, deep: true, longestSide: ANY_SIDE },
  gif: { alpha: true, deep: false, longestSide: 65535 },
  bmp: { alpha: true, deep: false, longestSide: ANY_SIDE },
  ppm: { alpha: false, deep: true, longestSide: ANY_SIDE },
  pgm: { alpha: false, deep: true, longestSide: ANY_SIDE },
};

const OTHER_SPELLINGS: ReadonlyMap<string, FileFormat> = new Map([
  ['jpg', 'jpeg'],
  ['tif', 'tiff'],
  ['pnm', 'ppm'],
]);

/** Takes a format's name or its usual extension, in either case. */
export function formatNamed(name: unknown): FileFormat | undefined {
  const lower = typeof name === 'string' ? name.toLowerCase() : '';
  return FILE_FORMATS.find((format) => format === lower) ?? OTHER_SPELLINGS.get(lower);
}

export function formatOfPath(path: string): FileFormat {
  const extension = /\.([^./\\]+)$/.exec(path)?.[1];
  const format = formatNamed(extension);
  if (format) return format;
  const got = extension === undefined ? 'none' : show(extension);
  throw new KilnError('unsupported-format', `${path}: expected an extension of ${FILE_FORMATS.join(', ')}, got ${got}`);
}
