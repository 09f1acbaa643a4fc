import type { Sharp } from 'sharp';
import { asKilnError, KilnError } from '../../core/errors.js';
import { retimeGif } from '../../formats/gif/gif-index.js';
import type { AnimationFormat, RawAnimation } from '../../runtime/animation-codecs.js';
import type { EncoderSettings } from '../../runtime/platform.js';
import { loadSharp } from './load-sharp.js';

/** The most that sharp takes for a delay, and for a number of plays. */
const LARGEST_SETTING = 65535;

const GIF_SETTINGS = {
  // By default the encoder merges equal frames, and reuses a palette that is only nearly right.
  keepDuplicateFrames: true,
  interPaletteMaxError: 0,
  // The least that keeps a frame of few colours exact. The default takes several times as long on photographs.
  effort: 4,
};

export async function encodeAnimation(
  animation: RawAnimation,
  format: AnimationFormat,
  settings: EncoderSettings,
): Promise<Uint8Array<ArrayBuffer>> {
  const sharp = await loadSharp();
  const { width, height, data, delaysMs } = animation;
  try {
    const raw = { width, height: height * delaysMs.length, pageHeight: height, channels: 4 } as const;
    const frames = sharp(data, { raw, limitInputPixels: false });
    return (await (format === 'gif'
      ? toGif(frames, animation)
      : toWebp(frames, animation, settings))) as Uint8Array<ArrayBuffer>;
  } catch (error) {
    throw asKilnError(
      error,
      'write-failed',
      `cannot encode ${delaysMs.length} frames of ${width}×${height} as ${format}`,
    );
  }
}

async function toGif(frames: Sharp, { delaysMs, repeats }: RawAnimation): Promise<Uint8Array> {
  const bytes = await frames.gif({ ...GIF_SETTINGS, loop: playsOf(repeats) }).toBuffer();
  // A GIF can hold longer delays, and one more repeat, than sharp can be asked for.
  retimeGif(bytes, delaysMs, repeats);
  return bytes;
}

function toWebp(
  frames: Sharp,
  { delaysMs, repeats }: RawAnimation,
  { quality, lossless }: EncoderSettings,
): Promise<Uint8Array> {
  const long = delaysMs.findIndex((delayMs) => delayMs > LARGEST_SETTING);
  if (long >= 0) {
    const reason = `frame ${long} lasts ${delaysMs[long]} ms, and the WebP encoder takes at most ${LARGEST_SETTING}`;
    throw new KilnError('write-failed', `${reason}; save it as a GIF`);
  }
  return frames.webp({ loop: playsOf(repeats), delay: [...delaysMs], quality, lossless }).toBuffer();
}

/** sharp counts the first play too, and has 0 for no end. */
function playsOf(repeats: number): number {
  return Number.isFinite(repeats) ? Math.min(repeats + 1, LARGEST_SETTING) : 0;
}
