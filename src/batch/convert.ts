import { ANIMATION_FORMATS } from '../api/animation/codecs.js';
import { isAnimationFile, readAnimation } from '../api/animation/opening.js';
import type { KilnEngine } from '../api/engine.js';
import { KilnImage } from '../api/image.js';
import { decodeFile, type LoadedFile, type OpenedFile } from '../api/opening.js';
import { nodeOfPicture } from '../api/pixel-io.js';
import { type EncodeOptions, readEncoded } from '../api/saving.js';
import { throwIfAborted } from '../core/abort.js';
import { areaOf } from '../core/region.js';
import type { FileFormat } from '../formats/file-formats.js';
import type { Link } from './instructions.js';
import { intakeOf, largestAreaOf } from './intake.js';
import type { Treatment } from './treatment.js';

export interface Conversion {
  readonly treatment: Treatment;
  readonly format: FileFormat;
  readonly signal?: AbortSignal;
  /** A still picture's decoding, where it was begun while the engine started. */
  readonly decoding?: Promise<OpenedFile>;
  /** Memory for a still picture's result, where it was made ready meanwhile. */
  readonly room?: Uint8Array;
  /** Runs the part that takes the memory, once about this many bytes are free. */
  readonly withMemory?: <T>(bytes: number, work: () => Promise<T>) => Promise<T>;
}

/** The decoded picture, the result, and the codecs' and the backend's own copies. */
const COPIES = 4;
const PIXEL_BYTES = 4;

/** A file's bytes in, and the output's bytes out. One file, a batch and a worker all come this way. */
export function convert(kiln: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  return (isStill(file, conversion.treatment) ? convertStill : convertAnimation)(kiln, file, conversion);
}

export function isStill(file: LoadedFile, { links }: Treatment): boolean {
  return !isAnimationFile(file.bytes) && links.every((link) => typeof link === 'function');
}

async function convertStill({ session }: KilnEngine, file: LoadedFile, conversion: Conversion): Promise<Uint8Array> {
  const { treatment, format, signal, withMemory = atOnce } = conversion;
  const intake = await intakeOf(file, treatment);
  const { isDeep, shrinkTo, link } = intake;
  const links = (link ? [link, ...treatment.links] : treatment.links) as readonly Link[];
  return withMemory(COPIES * PIXEL_BYTES * (isDeep ? 2 : 1) * largestAreaOf(intake, treatment), async () => {
    throwIfAborted(signal);
    const picture = await (conversion.decoding ?? decodeFile(session, file, { shrinkTo }));
    const node = links.reduce((image, next) => next(image), nodeOfPicture(picture));
    const options = encodingOf(conversion);
    return session.request('encode', () =>
      readEncoded(session, node, format, options, picture.metadata, conversion.room),
    );
  });
}

async function convertAnimation(
  { session }: KilnEngine,
  file: LoadedFile,
  conversion: Conversion,
): Promise<Uint8Array> {
  const { treatment, format, signal, withMemory = atOnce } = conversion;
  const { strict, maxTotalPixels, quality, lossless, repeats } = treatment.options;
  const { animation: opened } = await readAnimation(session, file, { strict, maxTotalPixels });
  const animation = treatment.links.reduce(
    (result, link) =>
      'edit' in link ? link.edit(result) : result.map(({ node }) => new KilnImage(session, link(node))),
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

function encodingOf({ treatment, signal }: Conversion): EncodeOptions {
  const { quality, lossless, progressive, background, keepMetadata } = treatment.options;
  return { quality, lossless, progressive, background, keepMetadata, signal };
}

function atOnce<T>(_bytes: number, work: () => Promise<T>): Promise<T> {
  return work();
}
