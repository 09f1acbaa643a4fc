const MOST_ENTRIES = 200;
/** Changes of one thing that come closer together than this are one gesture, such as the drag of a slider. */
const GESTURE_GAP_MS = 1000;

/** A value, with undo and redo. */
export class History<T> {
  #past: T[] = [];
  #future: T[] = [];
  #present: T;
  #last: { gesture?: string; at: number } = { at: 0 };

  constructor(first: T) {
    this.#present = first;
  }

  get present(): T {
    return this.#present;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** `gesture` names what was changed, so that a run of such changes is undone at once. */
  record(next: T, gesture?: string, at: number = performance.now()): void {
    const continues = gesture !== undefined && gesture === this.#last.gesture && at - this.#last.at < GESTURE_GAP_MS;
    if (!continues) this.#past = [...this.#past, this.#present].slice(-MOST_ENTRIES);
    [this.#present, this.#future, this.#last] = [next, [], { gesture, at }];
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: T[], to: T[]): void {
    if (from.length === 0) return;
    to.push(this.#present);
    this.#present = from.pop() as T;
    this.#last = { at: 0 };
  }
}
