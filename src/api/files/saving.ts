// The part of saving that has to be planned with the request: what the backend computes for the encoder.
import { throwIfAborted } from '../../core/async/abort.js';
import type { Color } from '../../core/color.js';
import { isHdr } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { type Channels, SAMPLE_BYTES } from '../../core/layout.js';
import { invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import { CAPACITIES, type FileFormat, formatOfPath } from '../../formats/file-formats.js';
import type { Metadata } from '../../formats/header.js';
import { type ImageNode, withChannels } from '../../graph/nodes.js';
import { colorimetryOf, hostBytes } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import { lowerOperation } from '../../operations/registry.js';
import type { HostAllocator } from '../../plan/host-values.js';
import type { FileBytes, Warn } from '../../runtime/codecs.js';
import type { Session, StagedRequest } from '../../runtime/session.js';
import { pictureOf } from '../image/pixel-io.js';
import { ENCODE_OPTIONS, type EncodeSettings, FORMAT, SAVE_OPTIONS } from './encode-options.js';

export interface EncodeContext {
  /** That of the file which the chain began with. */
  readonly metadata?: Metadata;
  /** Lends the memory in which the pixels go to the encoder. */
  readonly pool?: HostAllocator;
  /** In place of the engine's `onWarning`. */
  readonly warn?: Warn;
}

const WHITE: Color = [1, 1, 1, 1];

export function prepareEncode(
  session: Session,
  image: ImageNode,
  format: unknown,
  options: unknown,
  context: EncodeContext,
): StagedRequest<FileBytes> {
  const settings = parseOptions('encode', ENCODE_OPTIONS, options);
  return encoding(session, image, parseParameter('encode', 'format', FORMAT, format), settings, context);
}

export function prepareSave(
  session: Session,
  image: ImageNode,
  path: unknown,
  options: unknown,
  context: EncodeContext,
): StagedRequest<void> {
  if (typeof path !== 'string' || path === '') throw invalidParameter('save', 'the path', 'a file name', path);
  const { format = formatOfPath(path), overwrite, ...settings } = parseOptions('save', SAVE_OPTIONS, options);
  const { finish, ...request } = encoding(session, image, format, settings, context);
  return {
    ...request,
    finish: async (compute) => session.platform.writeFile(path, await finish(compute), { overwrite }),
  };
}

export function encoding(
  session: Session,
  image: ImageNode,
  format: FileFormat,
  settings: EncodeSettings,
  context: EncodeContext,
): StagedRequest<FileBytes> {
  if (settings.lossless && format === 'jpeg') {
    throw new KilnError('invalid-parameter', 'lossless needs a format other than JPEG, which always loses detail');
  }
  const { pool, metadata, warn = session.settings.onWarning } = context;
  const { signal } = settings;
  const stored = fitToFormat(session, image, format, settings);
  const { type } = stored;
  const room = stored.kind === 'source' ? undefined : pool?.take(hostBytes(type));
  const into = stored.kind === 'source' ? stored.bytes : (room ?? session.allocateInternal(hostBytes(type)));
  return {
    targets: stored.kind === 'source' ? [] : [{ node: stored, into }],
    signal,
    isStaged: format === 'gif' || settings.colors !== undefined,
    async finish(compute) {
      const picture = pictureOf(type, into);
      picture.opaque ||= session.isOpaque(picture.data);
      const { encodePicture } = await import('./encoding.js');
      const bytes = await encodePicture(
        { platform: session.platform, compute, warn, metadata },
        picture,
        format,
        settings,
      );
      if (room) pool?.give(room);
      // A codec cannot be stopped, but its file need not be written.
      throwIfAborted(signal);
      return bytes;
    },
  };
}

/** Adds the steps that take from an image what the format cannot hold, and the channels that it does not need. */
export function fitToFormat(
  { platform }: Session,
  image: ImageNode,
  format: FileFormat,
  { background = WHITE, colors }: Partial<EncodeSettings>,
): ImageNode {
  const { alpha, depth, profile, longestSide } = CAPACITIES[format];
  const { width, height } = image.type;
  if (Math.max(width, height) > longestSide) {
    throw new KilnError('too-large', `${format} holds up to ${longestSide} pixels a side, got ${width}×${height}`);
  }
  let result = profile ? image : convertColors(image, 'srgb');
  if (!alpha) result = flattenOnto(result, background);
  if (format === 'pgm' && !result.type.gray) result = lowerOperation(result, 'grayscale', undefined);
  const deepest =
    format === 'png' && colors ? 'u8' : format === 'avif' && isHdr(colorimetryOf(image.type)) ? 'u16' : depth;
  if (SAMPLE_BYTES[result.type.format] > SAMPLE_BYTES[deepest]) result = convertFormat(result, deepest);
  // The profiles are for RGB.
  const { opaque, gray, colorSpace, channels: present } = result.type;
  const fewest: Channels =
    format === 'gif' || !opaque || !platform.encodesAnyChannels ? 4 : gray && colorSpace === 'srgb' ? 1 : 3;
  // A source goes to the encoder as it lies.
  return result.kind === 'source' && present >= fewest ? result : withChannels(result, fewest);
}
