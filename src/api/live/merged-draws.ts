import { Semaphore } from '../../core/async/semaphore.js';
import { type Canvas, isCanvas } from '../canvas/canvas.js';
import type { DrawOptions } from '../canvas/drawing.js';

interface Queue {
  readonly mutex: Semaphore;
  /** The frame that has been asked for and has not started. */
  next?: Promise<void>;
  options?: DrawOptions;
}

/** Keeps one frame under way for each canvas, and at most one waiting, so that a picture never lags behind a slider. */
export class MergedDraws {
  readonly #draw: (canvas: Canvas, options?: DrawOptions) => Promise<void>;
  readonly #queues = new WeakMap<Canvas, Queue>();

  constructor(draw: (canvas: Canvas, options?: DrawOptions) => Promise<void>) {
    this.#draw = draw;
  }

  request(canvas: Canvas, options?: DrawOptions): Promise<void> {
    // The draw itself says what is wrong.
    if (!isCanvas(canvas)) return this.#draw(canvas, options);
    const queue = this.#queues.get(canvas) ?? { mutex: new Semaphore() };
    this.#queues.set(canvas, queue);
    queue.options = options;
    queue.next ??= queue.mutex.run(() => {
      queue.next = undefined;
      return this.#draw(canvas, queue.options);
    });
    return queue.next;
  }
}
