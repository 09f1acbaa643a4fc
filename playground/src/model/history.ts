const MOST_ENTRIES = 200;
/** Changes of one thing that come closer together than this are one undo, as those from a held key are. */
const RUN_GAP_MS = 1000;

/** A value, with undo and redo. */
export class History<T> {
  #past: T[] = [];
  #future: T[] = [];
  #present: T;
  /** The last change, while the next may still join it. */
  #last: { subject?: string; at: number } | undefined;
  #isInGesture = false;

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

  /** All changes until `endGesture` are one undo, however long the pauses between them. */
  beginGesture(): void {
    if (!this.#isInGesture) this.#last = undefined;
    this.#isInGesture = true;
  }

  endGesture(): void {
    if (this.#isInGesture) this.#last = undefined;
    this.#isInGesture = false;
  }

  /** `subject` names what was changed, so that a quick run of such changes is undone at once. */
  record(next: T, subject?: string, at: number = performance.now()): void {
    const last = this.#last;
    const isRun = subject !== undefined && subject === last?.subject && at - last.at < RUN_GAP_MS;
    if (!last || !(this.#isInGesture || isRun)) this.#past = [...this.#past, this.#present].slice(-MOST_ENTRIES);
    [this.#present, this.#future, this.#last] = [next, [], { subject, at }];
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
    this.#last = undefined;
  }
}
