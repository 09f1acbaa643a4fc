import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { invalidParameter, parseOptions } from '../../core/parameters.js';
import type { Session } from '../../runtime/session.js';
import type { FrameRange, StreamedFrame } from '../frames/frame-stream.js';
import { lastingFrames } from '../frames/lasting.js';
import { FrameChain } from '../frames/mapping.js';
import { KilnImage } from '../image/image.js';
import { type Clip, trimClip } from './clip.js';
import type { ClipFormat, VideoEncodeOptions, VideoSaveOptions } from './options.js';
import { durationOf, indexAt, timingOf } from './timeline.js';

/** Which frame of a video this is. */
export interface FrameTime {
  /** From 0. */
  readonly index: number;
  /** When it is first shown, counted from the first frame. */
  readonly timeMs: number;
  /** How long it is shown. */
  readonly delayMs: number;
}

/** One picture of a video. It stays valid for as long as it is kept, and needs no closing. */
export interface KilnVideoFrame extends FrameTime {
  readonly image: KilnImage;
}

const FRAME_OPTIONS = { signal: signalParameter };

/** A lazy, immutable video. Each edit gives a new one, and frames are decoded as they are asked for. */
export class KilnVideo {
  /** @internal */
  readonly session: Session;
  /** @internal */
  readonly clip: Clip;

  /** @internal */
  constructor(session: Session, clip: Clip) {
    this.session = session;
    this.clip = clip;
  }

  /** As a player shows it: upright, and with square pixels. */
  get width(): number {
    return this.clip.size().width;
  }

  get height(): number {
    return this.clip.size().height;
  }

  /** From the start of the first frame to the end of the last. A pipe's is `Infinity`. */
  get durationMs(): number {
    return durationOf(this.clip.timeline);
  }

  /** A pipe's is `Infinity`. */
  get frameCount(): number {
    return this.clip.timeline.frameCount;
  }

  /** In frames a second. Where frames last unequally long, it is the usual rate. */
  get frameRate(): number {
    return this.clip.timeline.frameRate;
  }

  get hasAudio(): boolean {
    return this.clip.sound !== undefined;
  }

  /** What `onWarning` has been told of the file so far. */
  get warnings(): string[] {
    return [...this.clip.warnings];
  }

  /** Streams every frame in the order shown, in memory that does not grow with their number. */
  frames(options?: Abortable): AsyncGenerator<KilnVideoFrame, void> {
    return this.#frames('frames', options);
  }

  /** Seeks to the frame that is on show at a time. */
  async frameAt(timeMs: number, options?: Abortable): Promise<KilnVideoFrame> {
    this.#checkTime('frameAt', 'the time', timeMs, timeMs <= this.durationMs);
    const first = indexAt(this.clip.timeline, timeMs);
    for await (const frame of this.#frames('frameAt', options, { first, end: first + 1 })) return frame;
    throw new KilnError('damaged-file', `frameAt: the video has no picture at ${timeMs} ms`);
  }

  /** The part from `startMs` up to `endMs`, with its sound. */
  trim(startMs: number, endMs: number = Number.POSITIVE_INFINITY): KilnVideo {
    this.#checkTime('trim', 'the start', startMs, startMs < this.durationMs);
    if (typeof endMs !== 'number' || !(endMs > startMs)) {
      throw invalidParameter('trim', 'the end', `after the start, which is ${startMs} ms`, endMs);
    }
    return new KilnVideo(this.session, trimClip(this.clip, startMs, endMs));
  }

  /**
   * Applies a chain to every frame. `chain` is called whenever a frame is asked for, and on a blank image if the size
   * is asked for first. Its results must all have one size.
   */
  map(chain: (image: KilnImage, frame: FrameTime) => KilnImage): KilnVideo {
    const { clip } = this;
    const mapping = new FrameChain(this.session, chain);
    const size: Clip['size'] = () => mapping.size(clip.size, 0, timingOf(clip.timeline, 0));
    return new KilnVideo(this.session, {
      ...clip,
      size,
      frames: mapping.over(clip, frameTimeOf, !Number.isFinite(clip.timeline.frameCount)),
    });
  }

  /** The bytes of a file in that format. */
  async encode(format: ClipFormat, options?: VideoEncodeOptions): Promise<Uint8Array<ArrayBuffer>> {
    return (await import('./saving.js')).encodeClip(this.session, this.clip, format, options);
  }

  /** Writes a file, whole or not at all, and creates missing folders. A stream needs `format`, and is closed at the end. */
  async save(destination: string | WritableStream<Uint8Array>, options?: VideoSaveOptions): Promise<void> {
    return (await import('./saving.js')).saveClip(this.session, this.clip, destination, options);
  }

  async *#frames(action: string, options: unknown, range?: FrameRange): AsyncGenerator<KilnVideoFrame, void> {
    this.session.assertOpen(action);
    const { signal } = parseOptions(action, FRAME_OPTIONS, options);
    for await (const frame of lastingFrames(this.clip.frames(signal, range), signal)) {
      yield { image: new KilnImage(this.session, frame.node), ...frameTimeOf(frame) };
    }
  }

  #checkTime(action: string, name: string, timeMs: number, isInTime: boolean): void {
    if (Number.isFinite(timeMs) && timeMs >= 0 && isInTime) return;
    throw invalidParameter(action, name, `within the video, from 0 to ${+this.durationMs.toFixed(3)} ms`, timeMs);
  }
}

function frameTimeOf({ index, timeMs, delayMs }: StreamedFrame): FrameTime {
  return { index, timeMs, delayMs };
}
