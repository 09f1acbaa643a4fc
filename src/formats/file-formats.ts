import { KilnError, show } from '../core/errors.js';

/** The formats that an image can be written in. */
export const FILE_FORMATS = ['png', 'jpeg', 'webp', 'avif', 'tiff', 'ppm'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

const OTHER_SPELLINGS: ReadonlyMap<string, FileFormat> = new Map([
  ['jpg', 'jpeg'],
  ['tif', 'tiff'],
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
