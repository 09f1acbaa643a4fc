import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { type Color, color } from '../../core/color.js';
import { KilnError } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import {
  boolean,
  integer,
  invalidParameter,
  Parameter,
  parseOptions,
  parseParameter,
  type ValuesOf,
} from '../../core/parameters.js';
import type { Picture } from '../../core/pixels.js';
import { CAPACITIES, FILE_FORMATS, type FileFormat, formatNamed, formatOfPath } from '../../formats/file-formats.js';
import type { ImageNode } from '../../graph/nodes.js';
import { withChannels } from '../../graph/nodes.js';
import type { Facts } from '../../graph/types.js';
import { hostBytes } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import { lowerOperation } from '../../operations/registry.js';
import type { HostAllocator } from '../../plan/host-values.js';
import type { Target } from '../../plan/planner.js';
import type { EncoderSettings, Metadata, Platform } from '../../runtime/platform.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { pictureOf } from '../image/pixel-io.js';

export interface EncodeOptions extends Abortable {
  /** From 1 to 100, for JPEG, WebP and AVIF. */
  quality?: number;
  /** For WebP and AVIF. PNG, TIFF, BMP, PPM and PGM always are. */
  lossless?: boolean;
  /** For JPEG and PNG: a file that shows a coarse picture while it loads. */
  progressive?: boolean;
  /** The opaque CSS colour that transparency is laid over in JPEG, PPM and PGM; by default white. */
  background?: string;
  /** Write the EXIF, XMP and pixel density of the file that this image's chain was opened from. */
  keepMetadata?: boolean;
}

export interface SaveOptions extends EncodeOptions {
  /** By default, the one that the path's extension names. */
  format?: FileFormat;
  /** With false, a file that exists is an error. */
  overwrite?: boolean;
}

export const FORMAT = new Parameter<FileFormat>(
  { kind: 'choice', choices: FILE_FORMATS, expected: `one of ${FILE_FORMATS.join(', ')}` },
  formatNamed,
);

const ANY_COLOR = color();
const BACKGROUND = new Parameter<string, Color>({ ...ANY_COLOR.info, expected: 'an opaque CSS colour' }, (input) => {
  const parsed = ANY_COLOR.parse(input);
  return parsed?.[3] === 1 ? parsed : undefined;
});

export const ENCODE_OPTIONS = {
  quality: integer(1, 100).optional(),
  lossless: boolean().optional(),
  progressive: boolean().optional(),
  background: BACKGROUND.default('white'),
  keepMetadata: boolean().default(false),
  signal: signalParameter,
};

const SAVE_OPTIONS = {
  ...ENCODE_OPTIONS,
  format: FORMAT.optional(),
  overwrite: boolean().default(true),
};

/** With a `pool`, the pixels go to the encoder in memory from there. */
export function prepareEncode(
  session: Session,
  image: ImageNode,
  format: unknown,
  options: unknown,
  metadata?: Metadata,
  pool?: HostAllocator,
): PreparedRequest<Uint8Array<ArrayBuffer>> {
  const settings = parseOptions('encode', ENCODE_OPTIONS, options);
  return encoding(session, image, parseParameter('encode', 'format', FORMAT, format), settings, metadata, pool);
}

export function prepareSave(
  session: Session,
  image: ImageNode,
  path: unknown,
  options: unknown,
  metadata?: Metadata,
): PreparedRequest<void> {
  if (typeof path !== 'string' || path === '') throw invalidParameter('save', 'the path', 'a file name', path);
  const { format = formatOfPath(path), overwrite, ...settings } = parseOptions('save', SAVE_OPTIONS, options);
  const { finish, ...request } = encoding(session, image, format, settings, metadata);
  return { ...request, finish: async () => session.platform.writeFile(path, await finish(), { overwrite }) };
}

function encoding(
  session: Session,
  image: ImageNode,
  format: FileFormat,
  { background, keepMetadata, signal, ...settings }: ValuesOf<typeof ENCODE_OPTIONS>,
  metadata: Metadata | undefined,
  pool?: HostAllocator,
): PreparedRequest<Uint8Array<ArrayBuffer>> {
  if (settings.lossless && format === 'jpeg') {
    throw new KilnError('invalid-parameter', 'lossless needs a format other than JPEG, which always loses detail');
  }
  const { platform } = session;
  const stored = fitToFormat(image, format, background, platform);
  const { type } = stored;
  const room = stored.kind === 'source' ? undefined : pool?.take(hostBytes(type));
  const into = stored.kind === 'source' ? stored.bytes : (room ?? session.allocateInternal(hostBytes(type)));
  return {
    targets: stored.kind === 'source' ? [] : [{ node: stored, into }],
    signal,
    async finish() {
      const picture = pictureOf(type, into);
      picture.opaque ||= session.isOpaque(picture.data);
      const bytes = await write(platform, picture, format, {
        ...settings,
        metadata: keepMetadata ? metadata : undefined,
      });
      if (room) pool?.give(room);
      // An encoder cannot be stopped, but its file need not be written.
      throwIfAborted(signal);
      return bytes;
    },
  };
}

/** What encoding an image would compute. There is nothing where it would be refused. */
export function encodingTargets(
  { platform }: Session,
  image: ImageNode,
  format: FileFormat,
  background: unknown,
): Target[] {
  try {
    return [
      {
        node: fitToFormat(
          image,
          format,
          parseParameter('save', 'background', ENCODE_OPTIONS.background, background),
          platform,
        ),
      },
    ];
  } catch {
    return [];
  }
}

/** Adds the steps that take from an image what the format cannot hold, and the channels that it does not need. */
function fitToFormat(image: ImageNode, format: FileFormat, background: Color, platform: Platform): ImageNode {
  const { alpha, deep, longestSide } = CAPACITIES[format];
  const { width, height } = image.type;
  if (Math.max(width, height) > longestSide) {
    throw new KilnError('too-large', `${format} holds up to ${longestSide} pixels a side, got ${width}×${height}`);
  }
  let result = alpha ? image : flattenOnto(image, background);
  if (format === 'pgm' && !result.type.gray) result = lowerOperation(result, 'grayscale', undefined);
  result = convertFormat(result, deep && image.type.format !== 'u8' ? 'u16' : 'u8');
  if (!platform.encodesAnyChannels) return withChannels(result, 4);
  // A source goes to the encoder as it lies.
  return result.kind === 'source' && format !== 'gif'
    ? result
    : withChannels(result, encodedChannels(result.type, format));
}

/** The fewest channels in which an image can go to a format's encoder. */
export function encodedChannels({ opaque, gray }: Facts, format: FileFormat): Channels {
  if (format === 'gif' || (!opaque && CAPACITIES[format].alpha)) return 4;
  return gray ? 1 : 3;
}

async function write(
  platform: Platform,
  picture: Picture,
  format: FileFormat,
  settings: EncoderSettings,
): Promise<Uint8Array<ArrayBuffer>> {
  if (format === 'gif') return (await import('../animation/saving.js')).encodeStillGif(platform, picture);
  if (format === 'bmp') return (await import('../../formats/bmp/write.js')).writeBmp(picture);
  if (format !== 'ppm' && format !== 'pgm') return platform.encode(picture, format, settings);
  return (await import('../../formats/netpbm/write.js')).writeNetpbm(picture, format);
}
