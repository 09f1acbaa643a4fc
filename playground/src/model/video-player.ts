import type { KilnVideo, KilnVideoFrame } from 'kiln-gpu';

/** Where decoding falls this far behind the clock, the video plays slower, rather than racing to catch up. */
const MOST_LATE_MS = 100;

/** Plays and seeks one video. It does one thing at a time, so that a drag along it starts no crowd of decoders. */
export class VideoPlayer {
  readonly #video: KilnVideo;
  readonly #show: (frame: KilnVideoFrame) => void;
  #stop = new AbortController();
  #work: Promise<unknown> = Promise.resolve();
  #timeMs = 0;

  constructor(video: KilnVideo, show: (frame: KilnVideoFrame) => void) {
    this.#video = video;
    this.#show = show;
  }

  /** That of the frame on show, or of the one that is being sought. */
  get timeMs(): number {
    return this.#timeMs;
  }

  /** Goes round until it is stopped. */
  play(): Promise<void> {
    return this.#next(async (signal) => {
      const video = this.#video;
      const first = await video.frameAt(this.#timeMs, { signal });
      for (let [startMs, skipped] = [first.timeMs, first.index]; ; [startMs, skipped] = [0, 0]) {
        let zero = performance.now();
        for await (const frame of video.trim(startMs).frames({ signal })) {
          zero = Math.max(zero, performance.now() - frame.timeMs - MOST_LATE_MS);
          if (signal.aborted) return;
          this.#timeMs = startMs + frame.timeMs;
          this.#show({ ...frame, index: skipped + frame.index, timeMs: this.#timeMs });
          await sleep(zero + frame.timeMs + frame.delayMs - performance.now(), signal);
        }
      }
    });
  }

  /** A seek that has begun is shown even if another follows it, so that the picture moves during a drag. */
  seek(timeMs: number): Promise<void> {
    this.#timeMs = timeMs;
    return this.#next(async () => this.#show(await this.#video.frameAt(timeMs)));
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Stops the last action, and starts this one once that has ended, unless another has come by then. */
  #next(action: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.stop();
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    const work = this.#work.then(() => (signal.aborted ? undefined : action(signal)));
    this.#work = Promise.allSettled([work]);
    return work.catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      signal.removeEventListener('abort', wake);
      resolve();
    };
    signal.addEventListener('abort', wake);
    setTimeout(wake, signal.aborted ? 0 : ms);
  });
}
