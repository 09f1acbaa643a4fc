import { KilnError } from '../core/errors.js';
import { boolean, integer, invalidParameter, Parameter, parseOptions, parseParameter } from '../core/parameters.js';
import type { Pixels } from '../core/pixels.js';
import { FILE_FORMATS, type FileFormat, formatNamed, formatOfPath } from '../formats/file-formats.js';
import { encodePpm } from '../formats/ppm.js';
import type { ImageNode } from '../graph/nodes.js';
import { readPixels } from './pixel-io.js';
import type { EncoderSettings } from './platform.js';
import type { Reading, Session } from './session.js';

export interface EncodeOptions {
  /** From 1 to 100, for JPEG, WebP and AVIF. */
  quality?: number;
  /** For WebP and AVIF. PNG, TIFF and PPM always are. */
  lossless?: boolean;
}

export interface SaveOptions extends EncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: FileFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

const FORMAT = new Parameter<FileFormat>(
  { kind: 'choice', choices: FILE_FORMATS, expected: `one of ${FILE_FORMATS.join(', ')}`, doc: 'The file format.' },
  formatNamed,
);

const ENCODE_OPTIONS = {
  quality: integer(1, 100, 'For lossy formats.').optional(),
  lossless: boolean('For formats that can be either.').optional(),
};

const SAVE_OPTIONS = {
  ...ENCODE_OPTIONS,
  format: FORMAT.optional(),
  overwrite: boolean('Whether to replace a file that exists.').default(true),
};

export function readEncoded(
  session: Session,
  image: ImageNode,
  format: unknown,
  options: unknown,
): Reading<Uint8Array<ArrayBuffer>> {
  const settings = parseOptions('encode', ENCODE_OPTIONS, options);
  return encoding(session, image, parseParameter('encode', 'format', FORMAT, format), settings);
}

export function readSaved(session: Session, image: ImageNode, path: unknown, options: unknown): Reading<void> {
  if (typeof path !== 'string' || path === '') throw invalidParameter('save', 'the path', 'a file name', path);
  const { format = formatOfPath(path), overwrite, ...settings } = parseOptions('save', SAVE_OPTIONS, options);
  const { targets, finish } = encoding(session, image, format, settings);
  return { targets, finish: async () => session.platform.writeFile(path, await finish(), { overwrite }) };
}

function encoding(
  { platform }: Session,
  image: ImageNode,
  format: FileFormat,
  settings: EncoderSettings,
): Reading<Uint8Array<ArrayBuffer>> {
  if (settings.lossless && format === 'jpeg') {
    throw new KilnError('invalid-parameter', 'lossless needs a format other than JPEG, which always loses detail');
  }
  const { opaque, gray } = image.type;
  const pixels = readPixels(image, { format: 'u8' });
  return {
    targets: pixels.targets,
    async finish() {
      const picture = (await pixels.finish()) as Pixels<'u8'>;
      return format === 'ppm' ? encodePpm(picture) : platform.encode({ ...picture, opaque, gray }, format, settings);
    },
  };
}
