import { h } from '../ui/dom.js';
import { messageOf } from '../ui/text.js';

const CAUSES: Readonly<Record<string, string>> = {
  NotAllowedError: "it was refused. Allow it in the browser's settings for this page, and try again",
  NotFoundError: 'none was found',
  NotReadableError: 'another program may be using it',
};

export class Camera {
  readonly #stream: MediaStream;
  #wake: (() => void) | undefined;

  private constructor(stream: MediaStream) {
    this.#stream = stream;
    for (const track of stream.getTracks()) track.onended = () => this.stop();
  }

  static async start(): Promise<Camera> {
    try {
      if (!navigator.mediaDevices) throw new Error('browsers offer it only to pages from HTTPS or localhost');
      return new Camera(await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 } } }));
    } catch (error) {
      throw new Error(`Cannot use the camera: ${CAUSES[(error as Error).name] ?? messageOf(error)}.`, { cause: error });
    }
  }

  /** Gives the video each time that it has a new frame, until the camera stops. */
  async *frames(): AsyncGenerator<HTMLVideoElement> {
    const video = h('video', { srcObject: this.#stream, muted: true, playsInline: true });
    await video.play();
    while (this.#stream.active) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        video.requestVideoFrameCallback(() => resolve());
      });
      if (this.#stream.active) yield video;
    }
  }

  stop(): void {
    for (const track of this.#stream.getTracks()) track.stop();
    this.#wake?.();
  }
}
