import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { ignore } from '../../core/async/promises.js';
import { KilnError } from '../../core/errors.js';
import { integer, invalidParameter, number, parseOptions, parseParameter } from '../../core/parameters.js';
import type { AnimationFormat } from '../../formats/file-formats.js';
import type { VideoFormat } from '../../formats/video/video-formats.js';
import type { Session } from '../../runtime/session.js';
import { type FrameStream, framesOf } from '../frames/frame-stream.js';
import { lastingFrames } from '../frames/lasting.js';
import { FrameChain } from '../frames/mapping.js';
import { KilnImage } from '../image/image.js';
import { equalizeTogether } from './equalize.js';
import { type FrameSequence, selectFrames } from './frame-sequence.js';
import type { AnimationEncodeOptions, AnimationSaveOptions } from './saving.js';
import { changeSpeed } from './timing.js';

/** One finished picture of an animation. It stays valid for as long as it is kept. */
export interface AnimationFrame {
  readonly image: KilnImage;
  /** As it is stored. Players show a delay of 10 ms or less as 100 ms. */
  readonly delayMs: number;
  /** Its place in the animation, from 0. */
  readonly index: number;
}

const FRAME_OPTIONS = { signal: signalParameter };
const SPEED_FACTOR = number(0.01, 100);

/** A lazy, immutable animation. Each edit gives a new one, and no frame is decoded until it is asked for. */
export class KilnAnimation {
  /** @internal */
  readonly session: Session;
  /** @internal */
  readonly source: FrameSequence | FrameStream;

  /** @internal */
  constructor(session: Session, source: FrameSequence | FrameStream) {
    this.session = session;
    this.source = source;
  }

  /** @internal */
  get sequence(): FrameSequence {
    if (!('frames' in this.source)) return this.source;
    const usable = 'so it has only map, frames, encode and save; for the rest, give fromFrames a list';
    throw new KilnError('invalid-parameter', `this animation's frames come from an iterator, ${usable}`);
  }

  /** Where pages differ in size, it is the first one's. */
  get width(): number {
    return this.sequence.size().width;
  }

  get height(): number {
    return this.sequence.size().height;
  }

  get frameCount(): number {
    return this.sequence.delaysMs.length;
  }

  /** How often it plays again after the first time: 0 to play once, and `Infinity` to loop for ever. */
  get repeats(): number {
    return this.source.repeats;
  }

  /** Each frame's stored delay. */
  get delaysMs(): number[] {
    return [...this.sequence.delaysMs];
  }

  /** What `onWarning` has been told of the file so far. Damage inside a frame is found when that is decoded. */
  get warnings(): string[] {
    return [...this.source.warnings];
  }

  /** Seeks to one frame, counted from 0. */
  async frame(index: number, options?: Abortable): Promise<AnimationFrame> {
    this.session.assertOpen('frame');
    parseParameter('frame', 'the index', integer(0, this.frameCount - 1), index);
    const { signal } = parseOptions('frame', FRAME_OPTIONS, options);
    throwIfAborted(signal);
    const image = new KilnImage(
      this.session,
      await this.sequence.nodeAt(index, signal),
      this.sequence.metadata?.[index],
    );
    return { image, delayMs: this.sequence.delaysMs[index], index };
  }

  /** Streams the frames in order, in memory that does not grow with their number. */
  async *frames(options?: Abortable): AsyncGenerator<AnimationFrame, void> {
    const settings = parseOptions('frames', FRAME_OPTIONS, options);
    if ('frames' in this.source) {
      for await (const { node, metadata, ...timing } of lastingFrames(
        framesOf(this.source, settings.signal),
        settings.signal,
      )) {
        yield { image: new KilnImage(this.session, node, metadata), delayMs: timing.delayMs, index: timing.index };
      }
      return;
    }
    let next = 0;
    try {
      while (next < this.frameCount) {
        const frame = await this.frame(next++, settings);
        // While the caller waits for the backend, the next frame is decoded. A failure comes again when it is asked for.
        const upcoming = next;
        this.session.platform
          .yieldToEventLoop()
          .then(() => upcoming === next && upcoming < this.frameCount && this.sequence.prepare(upcoming))
          .catch(ignore);
        yield frame;
      }
    } finally {
      next = this.frameCount;
    }
  }

  /**
   * Applies a chain to every frame. `chain` is called whenever a frame is asked for, and on a blank image if the size
   * is asked for first. Its results must all have one size, unless they are pages.
   */
  map(chain: (image: KilnImage, index: number) => KilnImage): KilnAnimation {
    const { source } = this;
    const mapping = new FrameChain(this.session, chain, source.arePages);
    if ('frames' in source) return this.#with({ ...source, frames: mapping.over(source, ({ index }) => index) });
    return this.#with({
      ...source,
      size: (index = 0) => mapping.size(() => source.size(index), index, index),
      nodeAt: mapping.overSequence(source, (index) => index),
    });
  }

  /** Like an image's `equalize`, but by one histogram of all the frames, so that the result does not flicker. */
  equalize(...[parameters]: Parameters<KilnImage['equalize']>): KilnAnimation {
    return this.#with(equalizeTogether(this.session, this.sequence, parameters));
  }

  /** The frames from `start` up to, but not including, `end`. A negative number counts from the end. */
  trim(start: number, end: number = this.frameCount): KilnAnimation {
    const count = this.frameCount;
    parseParameter('trim', 'start', integer(-count, count - 1), start);
    parseParameter('trim', 'end', integer(-count, count), end);
    const indices = [...this.sequence.delaysMs.keys()].slice(start, end);
    if (indices.length === 0) throw invalidParameter('trim', 'end', `after start, which is ${start}`, end);
    return this.#with(selectFrames(this.sequence, indices));
  }

  /** The same frames, each with its own delay, from last to first. */
  reverse(): KilnAnimation {
    return this.#with(selectFrames(this.sequence, [...this.sequence.delaysMs.keys()].reverse()));
  }

  /** Plays `factor` times as fast. Players cannot show more than 50 frames a second, so those past that are left out. */
  speed(factor: number): KilnAnimation {
    return this.#with(changeSpeed(this.sequence, parseParameter('speed', 'the factor', SPEED_FACTOR, factor)));
  }

  /** The bytes of a file in that format. A WebP's frames together may have at most the engine's `maxPixels`. */
  async encode(
    format: AnimationFormat | VideoFormat,
    options?: AnimationEncodeOptions,
  ): Promise<Uint8Array<ArrayBuffer>> {
    return (await import('./saving.js')).encodeFrames(this.session, this.source, format, options);
  }

  /** Writes a GIF, a WebP, a video or a TIFF of pages, whole or not at all, and creates missing folders. */
  async save(path: string, options?: AnimationSaveOptions): Promise<void> {
    return (await import('./saving.js')).saveFrames(this.session, this.source, path, options);
  }

  #with(source: FrameSequence | FrameStream): KilnAnimation {
    return new KilnAnimation(this.session, source);
  }
}
