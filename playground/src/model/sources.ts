import { showError } from '../ui/messages.js';
import { Signal } from '../ui/signal.js';
import { prefersStillness } from '../ui/theme.js';
import { Camera } from './camera.js';
import { SAMPLES } from './samples.js';
import type { Source, Workspace } from './workspace.js';

/** Feeds the workspace from a file, a sample or the camera, and plays animations. */
export class Sources {
  /** The frame on show, or whether anything plays or is being opened. */
  readonly changed = new Signal();
  readonly #workspace: Workspace;
  #camera: Camera | undefined;
  #timer: number | undefined;
  #frame = 0;
  /** Openings and seeks are counted, since a slow one must not replace one that was asked for after it. */
  #openings = 0;
  #seeks = 0;
  #loading = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get frame(): number {
    return this.#frame;
  }

  get isPlaying(): boolean {
    return this.#timer !== undefined;
  }

  get isOpening(): boolean {
    return this.#loading > 0;
  }

  get isFilming(): boolean {
    return this.#camera !== undefined;
  }

  open(file: File): Promise<void> {
    return this.#load(async () => {
      const animation = await this.#workspace.kiln.openAnimation(file);
      const { image } = await animation.frame(0);
      return { name: file.name, image, animation: animation.frameCount > 1 ? animation : undefined };
    });
  }

  openSample(title: string): Promise<void> {
    return this.#load(() => SAMPLES[title](this.#workspace.kiln)).catch(showError);
  }

  async startCamera(): Promise<void> {
    const turn = ++this.#openings;
    const camera = await Camera.start();
    if (turn !== this.#openings) return camera.stop();
    this.pause();
    this.#camera = camera;
    this.changed.emit();
    try {
      for await (const video of camera.frames()) {
        const image = await this.#workspace.kiln.open(video);
        if (this.#camera === camera) this.#workspace.source = { name: 'camera.png', image };
        this.changed.emit();
      }
    } finally {
      if (this.#camera === camera) this.pause();
    }
  }

  /** Stops the camera or the animation. The last frame stays as the picture. */
  pause(): void {
    this.#camera?.stop();
    clearTimeout(this.#timer);
    this.#camera = this.#timer = undefined;
    this.#seeks++;
    this.changed.emit();
  }

  play(): void {
    const { animation } = this.#workspace.source;
    if (!animation) return;
    const delayMs = animation.delaysMs[this.#frame];
    const advance = async (): Promise<void> => {
      if (await this.#show((this.#frame + 1) % animation.frameCount)) this.play();
    };
    // As players do, for the very short delays that old files have.
    this.#timer = setTimeout(advance, delayMs <= 10 ? 100 : delayMs);
    this.changed.emit();
  }

  seek(frame: number): void {
    this.#frame = frame;
    this.pause();
    void this.#show(frame);
  }

  async #load(make: () => Promise<Source>): Promise<void> {
    const turn = ++this.#openings;
    this.#countLoading(1);
    const source = await make().finally(() => this.#countLoading(-1));
    if (turn !== this.#openings) return;
    this.#frame = 0;
    this.#workspace.source = source;
    this.pause();
    if (!prefersStillness()) this.play();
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
      this.#workspace.source = { ...source, image: frame.image };
    }
    return Boolean(frame);
  }
}
