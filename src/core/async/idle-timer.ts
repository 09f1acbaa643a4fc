/** Calls back once no work has been under way for a while. It keeps no process alive. */
export class IdleTimer {
  readonly #idleMs: number;
  readonly #onIdle: () => void;
  #underWay = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(idleMs: number, onIdle: () => void) {
    this.#idleMs = idleMs;
    this.#onIdle = onIdle;
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#underWay++;
    try {
      return await work();
    } finally {
      this.#underWay--;
      this.restart();
    }
  }

  /** For work that takes no time. */
  restart(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#underWay === 0 && this.#onIdle(), this.#idleMs);
    // A page's timer is a number.
    this.#timer.unref?.();
  }
}
