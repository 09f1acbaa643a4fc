import { showError } from './messages.js';

/** Runs `render` when asked, one frame at a time. Requests that come meanwhile share the next frame. */
export class FrameLoop {
  readonly #view: HTMLElement;
  readonly #render: () => Promise<void>;
  #running = false;
  #wanted = false;

  /** `view` is marked as busy until the last frame has finished, and gets no frames while it is hidden. */
  constructor(view: HTMLElement, render: () => Promise<void>) {
    this.#view = view;
    this.#render = render;
  }

  /** Whether the frame under way is already out of date. */
  get isBehind(): boolean {
    return this.#wanted;
  }

  readonly request = (): void => {
    this.#wanted = true;
    if (!this.#running) void this.#run();
  };

  async #run(): Promise<void> {
    this.#running = true;
    this.#view.classList.add('busy');
    while (this.#wanted && !this.#view.hidden) {
      await new Promise(requestAnimationFrame);
      this.#wanted = false;
      await this.#render().catch(showError);
    }
    this.#running = false;
    this.#view.classList.remove('busy');
  }
}
