// Systems reset a GPU that one submission keeps busy for two seconds, and browsers turn WebGPU off after a few resets.
// So submissions are held to a limit on their work, in multiply-adds, which follows how long earlier ones took.

/** About half a second of an integrated GPU. */
const FIRST_LIMIT = 2 ** 35;
const LOWEST_LIMIT = 2 ** 24;
/** Costs are rough, so one quick kernel must not raise the limit far for the next. */
const HIGHEST_LIMIT = 2 ** 40;
const TARGET_MS = 250;
const MOST_GROWTH = 4;
const SHRINKAGE_AFTER_LOSS = 8;
/** Work this far below the limit takes too little time to say anything about the device. */
const LIGHT_SHARE = 1 / 64;

/** One for an engine, since it must outlive a lost device. */
export class WorkLimit {
  #value: number;
  /** The work of the heaviest submission of late. */
  #heaviest = 0;

  constructor(first = FIRST_LIMIT) {
    this.#value = first;
  }

  get value(): number {
    return this.#value;
  }

  /** Told of each submission. It says whether that one is heavy enough to be worth timing. */
  note(work: number): boolean {
    this.#heaviest = Math.max(work, this.#heaviest / 2);
    return work >= LIGHT_SHARE * this.#value;
  }

  /** `ms` may include waiting, so a short time proves a fast device, but only a long one suggests a slow one. */
  learn(work: number, ms: number): void {
    const suited = (work * TARGET_MS) / ms;
    if (ms > 2 * TARGET_MS) this.#set(Math.min(this.#value, suited));
    else if (suited > 2 * this.#value) this.#set(Math.min(suited, MOST_GROWTH * this.#value, HIGHEST_LIMIT));
  }

  /** The device may have been lost to a reset, so the same work is not sent again in one piece. */
  lowerAfterLoss(): void {
    this.#set(Math.min(this.#value, this.#heaviest) / SHRINKAGE_AFTER_LOSS);
  }

  /** Powers of two, so that a pass is cut in the same way from one request to the next. */
  #set(wanted: number): void {
    this.#value = Math.max(Math.min(this.#value, LOWEST_LIMIT), 2 ** Math.floor(Math.log2(wanted)));
  }
}
