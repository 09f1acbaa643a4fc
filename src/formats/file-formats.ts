import { KilnError, show } from '../core/errors.js';
import type { PixelFormat } from '../core/pixels.js';

/** The formats that an image can be written in. */
export const FILE_FORMATS = ['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif', 'bmp', 'ppm', 'pgm'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

/** Those that hold frames, and TIFF, whose pages stand for them. */
export const ANIMATION_FORMATS = ['gif', 'webp', 'tiff'] as const;
export type AnimationFormat = (typeof ANIMATION_FORMATS)[number];

export function holdsFrames(format: string | undefined): boolean {
  return ANIMATION_FORMATS.some((name) => name === format);
}

/** What a format can hold. */
interface Capacity {
  readonly alpha: boolean;
  /** The deepest values. */
  readonly depth: PixelFormat;
  /** A colour profile, and with it metadata. */
  readonly profile: boolean;
  readonly longestSide: number;
}

const ANY_SIDE = Number.POSITIVE_INFINITY;

export const CAPACITIES: Readonly<Record<FileFormat, Capacity>> = {
  png: { alpha: true, depth: 'u16', profile: true, longestSide: ANY_SIDE },
  jpeg: { alpha: false, depth: 'u8', profile: true, longestSide: 65500 },
  webp: { alpha: true, depth: 'u8', profile: true, longestSide: 16383 },
  avif: { alpha: true, depth: 'u8', profile: true, longestSide: 16384 },
  tiff: { alpha: true, depth: 'f32', profile: true, longestSide: ANY_SIDE },
  gif: { alpha: true, depth: 'u8', profile: false, longestSide: 65535 },
  bmp: { alpha: true, depth: 'u8', profile: false, longestSide: ANY_SIDE },
  ppm: { alpha: false, depth: 'u16', profile: false, longestSide: ANY_SIDE },
  pgm: { alpha: false, depth: 'u16', profile: false, longestSide: ANY_SIDE },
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

export function extensionOf(path: string): string | undefined {
  return /\.([^./\\]+)$/.exec(path)?.[1];
}

export function formatOfPath(path: string): FileFormat {
  return formatNamed(extensionOf(path)) ?? refuseExtension(path, FILE_FORMATS);
}

export function refuseExtension(path: string, formats: readonly string[]): never {
  const extension = extensionOf(path);
  const got = extension === undefined ? 'none' : show(extension);
  throw new KilnError('unsupported-format', `${path}: expected an extension of ${formats.join(', ')}, got ${got}`);
}
