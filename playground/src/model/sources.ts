import type { KilnEngine, KilnVideo, KilnVideoFrame } from 'kiln-gpu';
import { showError } from '../ui/messages.js';
import { Signal } from '../ui/signal.js';
import { prefersStillness } from '../ui/theme.js';
import { Camera } from './camera.js';
import { SAMPLES } from './samples.js';
import { VideoPlayer } from './video-player.js';
import type { Source, Workspace } from './workspace.js';

const VIDEO_NAME = /\.(mp4|m4v|mov|webm|mkv|y4m)$/i;

/** Feeds the workspace from a file, a sample or the camera, and plays animations and videos. */
export class Sources {
  /** The frame on show, or whether anything plays or is being opened. */
  readonly changed = new Signal();
  /** The user or the page has chosen another picture. */
  readonly opened = new Signal();
  /** The file that is open, or the sample's title. The camera has neither. */
  origin: File | string | undefined;
  readonly #workspace: Workspace;
  #camera: Camera | undefined;
  #timer: number | undefined;
  #player: VideoPlayer | undefined;
  #isVideoPlaying = false;
  #frame = 0;
  /** Openings and seeks are counted, since a slow one must not replace one that was asked for after it. */
  #openings = 0;
  #seeks = 0;
  #loading = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    workspace.pauseWanted.listen(() => this.pause());
  }

  /** A video's length is cut into as many equal parts as it has frames, and this counts those. */
  get frame(): number {
    const { video } = this.#workspace.source;
    return video ? Math.min(video.frameCount - 1, Math.round(this.timeMs / stepOf(video))) : this.#frame;
  }

  /** Of a video. */
  get timeMs(): number {
    return this.#player?.timeMs ?? 0;
  }

  get isPlaying(): boolean {
    return this.#timer !== undefined || this.#isVideoPlaying;
  }

  get isOpening(): boolean {
    return this.#loading > 0;
  }

  get isFilming(): boolean {
    return this.#camera !== undefined;
  }

  async open(file: File): Promise<void> {
    if (await this.#load(file, sourceOf(this.#workspace.kiln, file))) this.#workspace.dropStarterSteps();
  }

  async openSample(title: string): Promise<void> {
    await this.#load(title, SAMPLES[title](this.#workspace.kiln)).catch(showError);
  }

  async startCamera(): Promise<void> {
    const turn = ++this.#openings;
    const camera = await Camera.start();
    if (turn !== this.#openings) return camera.stop();
    this.pause();
    this.#workspace.dropStarterSteps();
    this.#camera = camera;
    this.#player = undefined;
    this.#announce(undefined);
    this.changed.emit();
    try {
      for await (const video of camera.frames()) {
        const image = await this.#workspace.kiln.open(video);
        if (this.#camera === camera) this.#workspace.advance({ name: 'camera.png', image }, performance.now());
        this.changed.emit();
      }
    } finally {
      if (this.#camera === camera) this.pause();
    }
  }

  /** Stops the camera, the animation or the video. The last frame stays as the picture. */
  pause(): void {
    this.#camera?.stop();
    this.#player?.stop();
    this.#isVideoPlaying = false;
    clearTimeout(this.#timer);
    this.#camera = this.#timer = undefined;
    this.#seeks++;
    this.changed.emit();
  }

  play(): void {
    if (this.#player) {
      this.#isVideoPlaying = true;
      this.#player.play().catch((error: unknown) => this.#fail(error));
      this.changed.emit();
    }
    const { animation } = this.#workspace.source;
    if (!animation) return;
    const delayMs = animation.delaysMs[this.#frame];
    const advance = async (): Promise<void> => {
      if (await this.#show((this.#frame + 1) % animation.frameCount)) this.play();
    };
    this.#timer = setTimeout(advance, shownDelay(delayMs));
    this.changed.emit();
  }

  seek(frame: number): void {
    const { video } = this.#workspace.source;
    this.#frame = frame;
    this.pause();
    // Half a millisecond covers the rounding of a file's times.
    if (video) this.#player?.seek(frame * stepOf(video) + 0.5).catch(showError);
    else void this.#show(frame);
    this.changed.emit();
  }

  #fail(error: unknown): void {
    showError(error);
    this.pause();
  }

  #playerOf(source: Source, video: KilnVideo): VideoPlayer {
    const player = new VideoPlayer(video, (frame) => {
      if (this.#player !== player) return;
      this.#present({ ...source, ...shownPartOf(frame) }, player.timeMs);
      this.changed.emit();
    });
    return player;
  }

  /** Gives false where something else was asked for meanwhile. */
  async #load(origin: File | string, opening: Promise<Source>): Promise<boolean> {
    const turn = ++this.#openings;
    this.#countLoading(1);
    const source = await opening.finally(() => this.#countLoading(-1));
    if (turn !== this.#openings) return false;
    this.#frame = 0;
    this.#player?.stop();
    this.#player = source.video && this.#playerOf(source, source.video);
    this.#workspace.source = source;
    this.#announce(origin);
    this.pause();
    if (!prefersStillness()) this.play();
    return true;
  }

  #announce(origin: File | string | undefined): void {
    this.origin = origin;
    this.opened.emit();
  }

  #countLoading(change: 1 | -1): void {
    this.#loading += change;
    this.changed.emit();
  }

  /** Gives false where the frame failed, or is no longer wanted. */
  async #show(index: number): Promise<boolean> {
    const turn = ++this.#seeks;
    const { source } = this.#workspace;
    const frame = await source.animation?.frame(index).catch(showError);
    if (turn !== this.#seeks) return false;
    if (!frame) this.pause();
    else {
      this.#frame = index;
      const timeMs = source.animation?.delaysMs.slice(0, index).reduce((sum, it) => sum + shownDelay(it), 0) ?? 0;
      this.#present({ ...source, image: frame.image, frame: { index, timeMs } }, timeMs);
    }
    return Boolean(frame);
  }

  /** A frame that was sought does not follow the last one. */
  #present(source: Source, timeMs: number): void {
    if (this.isPlaying) this.#workspace.advance(source, timeMs);
    else this.#workspace.source = source;
  }
}

async function sourceOf(kiln: KilnEngine, file: File): Promise<Source> {
  const { name } = file;
  if (VIDEO_NAME.test(name) || file.type.startsWith('video/')) {
    const video = await kiln.openVideo(file);
    return { name, file, video, ...shownPartOf(await video.frameAt(0)) };
  }
  const animation = await kiln.openAnimation(file);
  const { image } = await animation.frame(0);
  return { name, file, image, ...(animation.frameCount > 1 && { animation, frame: { index: 0, timeMs: 0 } }) };
}

/** The middle of a frame's time finds it again, however times are rounded. */
function shownPartOf({ image, index, timeMs, delayMs }: KilnVideoFrame): Pick<Source, 'image' | 'frame'> {
  return { image, frame: { index, timeMs: Math.round(timeMs + delayMs / 2) } };
}

/** As players do, for the very short delays that old files have. */
function shownDelay(delayMs: number): number {
  return delayMs <= 10 ? 100 : delayMs;
}

function stepOf({ durationMs, frameCount }: KilnVideo): number {
  return durationMs / frameCount;
}
