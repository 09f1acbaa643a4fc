import { isAnimationFile, readAnimation } from '../api/animation/opening.js';
import type { KilnEngine } from '../api/engine.js';
import { decodeFile, type LoadedFile, type OpenedFile } from '../api/files/opening.js';
import { type EncodeOptions, prepareEncode } from '../api/files/saving.js';
import { KilnImage } from '../api/image/image.js';
import { nodeOfPicture } from '../api/image/pixel-io.js';
import { throwIfAborted } from '../core/async/abort.js';
import { areaOf } from '../core/region.js';
import type { FileFormat } from '../formats/file-formats.js';
import type { ImageNode } from '../graph/nodes.js';
import type { HostAllocator } from '../plan/host-values.js';
import { ANIMATION_FORMATS } from '../runtime/animation-codecs.js';
import type { Transform } from './instructions.js';
import type { Preset } from './preset.js';
import { largestBytesOf, probeFile } from './probe.js';

export interface Conversion {
  readonly preset: Preset;
  readonly format: FileFormat;
  readonly signal?: AbortSignal;
  /** A still picture's decoding, where it was begun while the engine started. */
  readonly decoding?: Promise<OpenedFile>;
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
  return (isStill(file, conversion.preset) ? convertStill : convertAnimation)(kiln, file, conversion);
}

export function isStill(file: LoadedFile, { transforms }: Preset): boolean {
  return !isAnimationFile(file.bytes) && transforms.every((transform) => typeof transform === 'function');
}

async function convertStill({ session }: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  const { preset, format, signal, withMemory = atOnce } = conversion;
  const probe = await probeFile(file, preset);
  const { shrinkTo } = probe;
  const transforms = (probe.transforms ?? preset.transforms) as readonly Transform[];
  return withMemory(COPIES * largestBytesOf(probe, preset), async () => {
    throwIfAborted(signal);
    const picture = await (conversion.decoding ?? decodeFile(session, file, { shrinkTo }));
    const node = transforms.reduce<ImageNode>((image, next) => next(image), nodeOfPicture(picture));
    const options = encodingOf(conversion);
    return session.request('encode', () =>
      prepareEncode(session, node, format, options, picture.metadata, conversion.pool),
    );
  });
}

async function convertAnimation(
  { session }: KilnEngine,
  file: LoadedFile,
  conversion: Conversion,
): Promise<Uint8Array> {
  const { preset, format, signal, withMemory = atOnce } = conversion;
  const { strict, maxTotalPixels, quality, lossless, repeats } = preset.options;
  const { animation: opened } = await readAnimation(session, file, { strict, maxTotalPixels });
  const animation = preset.transforms.reduce(
    (result, transform) =>
      'edit' in transform ? transform.edit(result) : result.map(({ node }) => new KilnImage(session, transform(node))),
    opened,
  );
  const animated = ANIMATION_FORMATS.find((name) => name === format);
  // The encoder takes all frames at once.
  const pixels = COPIES * areaOf(opened) + (animated ? animation.frameCount : 1) * areaOf(animation);
  return withMemory(PIXEL_BYTES * pixels, async () => {
    if (animated) return animation.encode(animated, { quality, lossless, repeats, signal });
    const bytes = await (await animation.frame(0, { signal })).image.encode(format, encodingOf(conversion));
    if (animation.frameCount > 1) {
      const loss = `${format} holds one picture, so this is only the first of ${file.name}'s ${animation.frameCount} frames`;
      session.settings.onWarning(`${loss}; write a .gif or a .webp, or use "kiln frames"`);
    }
    return bytes;
  });
}

function encodingOf({ preset, signal }: Conversion): EncodeOptions {
  const { quality, lossless, progressive, background, keepMetadata } = preset.options;
  return { quality, lossless, progressive, background, keepMetadata, signal };
}

function atOnce<T>(_bytes: number, work: () => Promise<T>): Promise<T> {
  return work();
}
