import type { KilnAnimation } from '../api/animation/animation.js';
import { gifCanvases } from '../api/animation/gif/encoder.js';
import { readAnimation } from '../api/animation/opening.js';
import { countPages } from '../api/animation/pages.js';
import { encodeFrames } from '../api/animation/saving.js';
import type { KilnEngine } from '../api/engine.js';
import type { DecodedPicture } from '../api/files/decoding.js';
import { ignoredOptions } from '../api/files/ignored-options.js';
import { decodeFileOrSvg, nodeOfFile } from '../api/files/opening.js';
import { prepareEncode } from '../api/files/saving.js';
import { KilnImage } from '../api/image/image.js';
import { ignoredCodecOptions } from '../api/video/options.js';
import { throwIfAborted } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { lowerCased } from '../core/parameters.js';
import { areaOf } from '../core/region.js';
import { type FileFormat, holdsFrames } from '../formats/file-formats.js';
import { identify } from '../formats/signatures.js';
import { isAnimatedWebp } from '../formats/webp/webp-index.js';
import type { ImageNode } from '../graph/nodes.js';
import type { HostAllocator } from '../plan/host-values.js';
import type { LoadedFile, Shrinking, Warn } from '../runtime/codecs.js';
import type { MeasuredStep, Transform } from './instructions.js';
import { encodeOptionsOf, type FileOptions, type Preset } from './preset.js';
import { largestBytesOf, probeFile } from './probe.js';

export interface Conversion {
  readonly preset: Preset;
  readonly format: FileFormat;
  readonly signal?: AbortSignal;
  /** In place of the engine's `onWarning`. */
  readonly warn?: Warn;
  /** A still picture's decoding, where it was begun while the engine started. */
  readonly decoding?: Promise<DecodedPicture>;
  /** Lends the memory for a still picture's result. */
  readonly pool?: HostAllocator;
  /** Runs the part that takes the memory, once about this many bytes are free. */
  readonly withMemory?: <T>(bytes: number, work: () => Promise<T>) => Promise<T>;
}

/** The decoded picture, the result, and the codecs' and the backend's own copies. */
const COPIES = 4;
const PIXEL_BYTES = 4;

/** A file's bytes in, and the output's bytes out. One file, a batch and a worker all come this way. */
export function convert(kiln: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  const { preset, format, warn = kiln.session.settings.onWarning } = conversion;
  if (!holdsFrames(format)) for (const it of ignoredOptions(format, { repeats: preset.options.repeats })) warn(it);
  for (const it of ignoredCodecOptions(format, preset.options, ['codec', 'bitRate', 'frameRate'])) warn(it);
  return (isStill(file, conversion) ? convertStill : convertAnimation)(kiln, file, conversion);
}

/** A document's pages are no animation, so they count only where they stay pages. */
export function isStill({ bytes }: LoadedFile, { preset, format }: Conversion): boolean {
  const own = identify(bytes)?.format;
  const hasFrames =
    own === 'gif' || isAnimatedWebp(bytes) || (own === 'tiff' && format === own && countPages(bytes) > 1);
  return !hasFrames && preset.transforms.every((transform) => !('edit' in transform));
}

export function decodeStill(
  { session }: KilnEngine,
  file: LoadedFile,
  { options }: Preset,
  shrinkTo?: Shrinking,
): Promise<DecodedPicture> {
  return decodeFileOrSvg(session, file, { ...readingOf(options), shrinkTo, svg: options.svg });
}

export function readingOf({
  colorSpace,
  partial,
  strict,
}: FileOptions): Pick<FileOptions, 'colorSpace' | 'partial' | 'strict'> {
  return { colorSpace: lowerCased(colorSpace) as typeof colorSpace, partial, strict };
}

async function convertStill(kiln: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  const { session } = kiln;
  const { preset, format, signal, pool, warn = session.settings.onWarning, withMemory = atOnce } = conversion;
  const probe = await probeFile(file, preset);
  const transforms = (probe.transforms ?? preset.transforms) as readonly (Transform | MeasuredStep)[];
  return withMemory(COPIES * largestBytesOf(probe, preset), async () => {
    throwIfAborted(signal);
    const picture = await (conversion.decoding ?? decodeStill(kiln, file, preset, probe.shrinkTo));
    for (const warning of picture.warnings ?? []) warn(warning);
    let node: ImageNode = nodeOfFile(picture, readingOf(preset.options).colorSpace);
    for (const step of transforms) {
      const next = 'measure' in step ? await step.measure([{ image: new KilnImage(session, node) }], signal) : step;
      node = next(node);
    }
    const options = { ...encodeOptionsOf(preset.options), signal };
    return session.request('encode', () =>
      prepareEncode(session, node, format, options, { metadata: picture.metadata, pool, warn }),
    );
  });
}

export async function editedAnimation(
  { session }: KilnEngine,
  file: LoadedFile,
  { preset, signal, warn }: Pick<Conversion, 'preset' | 'signal' | 'warn'>,
): Promise<{ opened: KilnAnimation; animation: KilnAnimation }> {
  if (preset.options.svg && identify(file.bytes)?.format === 'svg') {
    throw new KilnError(
      'unsupported-format',
      `${file.name} is SVG, which opens only as a still; make a PNG of it first`,
    );
  }
  const reading = { ...readingOf(preset.options), maxTotalPixels: preset.options.maxTotalPixels };
  const { animation: opened } = await readAnimation(session, file, reading, warn);
  let animation = opened;
  for (const step of preset.transforms) {
    const next = 'measure' in step ? await step.measure(animation.frames({ signal }), signal) : step;
    animation = 'edit' in next ? next.edit(animation) : animation.map(({ node }) => new KilnImage(session, next(node)));
  }
  return { opened, animation };
}

async function convertAnimation(kiln: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  const { session } = kiln;
  const { preset, format, signal, warn = session.settings.onWarning, withMemory = atOnce } = conversion;
  const { repeats } = preset.options;
  const { opened, animation } = await editedAnimation(kiln, file, conversion);
  const options = { ...encodeOptionsOf(preset.options), signal };
  const { frameCount } = animation;
  const held = format === 'gif' ? gifCanvases(animation, frameCount) : holdsFrames(format) ? frameCount : 1;
  return withMemory(PIXEL_BYTES * (COPIES * areaOf(opened) + held * areaOf(animation)), async () => {
    if (holdsFrames(format)) return encodeFrames(session, animation.source, format, { ...options, repeats }, warn);
    const { node, metadata } = (await animation.frame(0, { signal })).image;
    const bytes = await session.request('encode', () =>
      prepareEncode(session, node, format, options, { metadata, warn }),
    );
    if (frameCount > 1) {
      const loss = `${format} holds one picture, so this is only the first of ${file.name}'s ${frameCount} frames`;
      warn(`${loss}; write a .gif or a .webp, or use "kiln frames"`);
    }
    return bytes;
  });
}

export function atOnce<T>(_bytes: number, work: () => Promise<T>): Promise<T> {
  return work();
}
