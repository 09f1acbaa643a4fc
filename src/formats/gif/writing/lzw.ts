// LZW for pixels that may each be written in several ways: left as they are on screen, or painted in any colour that is
// near enough. For each code it searches the strings that it knows for the one that serves the coming pixels best.

/** What may be written for each pixel of a rectangle, in reading order. */
export interface Choices {
  readonly count: number;
  readonly targets: Int32Array;
  /** The greatest squared distance from the target at which a colour may be painted. It is negative where none may. */
  readonly slack: Int32Array;
  /** By how much what is on screen is within its own allowance. It is negative where the pixel must be painted. */
  readonly keeping: Int32Array;
  /** An index that is within the slack wherever the pixel must be painted. The encoder puts those that it wrote here. */
  readonly indices: Uint8Array;
}

const WIDEST_CODE = 12;
const MOST_CODES = 1 << WIDEST_CODE;
/** A full table is judged by how well it did over this many codes. */
const TRIAL_CODES = 128;
const NONE = -1;
const SAMPLED_SHARE = 1 / 16;
/** A sample of fewer pixels says little about its frame. */
const FEWEST_SAMPLED = 2 ** 13;
/** What one more pixel in a string is worth, as a squared distance. */
const PIXEL_WORTH = 20;

export function distanceBetween(one: number, other: number): number {
  const red = (one & 255) - (other & 255);
  const green = ((one >> 8) & 255) - ((other >> 8) & 255);
  const blue = ((one >> 16) & 255) - ((other >> 16) & 255);
  return red * red + green * green + blue * blue;
}

export interface LzwSettings {
  readonly codeSize: number;
  readonly table: Int32Array;
  readonly transparentIndex?: number;
  /** How many strings a search may try beyond those on the way to its best. */
  readonly patience: number;
  /** A string starts by keeping a pixel only where it cannot start by painting it. */
  readonly prefersPainting?: boolean;
}

/** The strings are a tree, in which each has its parent's symbols and one more. */
export class LzwEncoder {
  readonly #symbols = Uint8Array.from({ length: MOST_CODES }, (_, code) => code);
  readonly #parents = new Int16Array(MOST_CODES);
  readonly #firstChildren = new Int16Array(MOST_CODES);
  readonly #siblings = new Int16Array(MOST_CODES);
  /** The score of the string that a search has reached, and of each that it starts with. */
  readonly #scores = new Float64Array(MOST_CODES + 1);
  readonly #best = { code: 0, length: 0, score: 0 };
  readonly #choices: Choices;
  readonly #targets: Int32Array;
  readonly #slack: Int32Array;
  readonly #keeping: Int32Array;
  readonly #table: Int32Array;
  readonly #transparent: number;
  readonly #patience: number;
  readonly #prefersPainting: boolean;
  readonly #clearCode: number;

  readonly #output: Uint8Array;
  #bitCount = 0;
  #position = 0;
  #nextCode = 0;
  #lastCode = NONE;
  /** Where the table was last cleared, and where its latest trial began. */
  #sinceClear = { position: 0, bitCount: 0 };
  #sinceTrial = { position: 0, bitCount: 0 };

  /** `room` has at least `roomFor(count)` bytes, and may hold junk. */
  constructor(choices: Choices, settings: LzwSettings, room: Uint8Array) {
    const { codeSize, table, transparentIndex = NONE, patience, prefersPainting = false } = settings;
    this.#choices = choices;
    this.#targets = choices.targets;
    this.#slack = choices.slack;
    this.#keeping = choices.keeping;
    this.#table = table;
    this.#transparent = transparentIndex;
    this.#patience = patience;
    this.#prefersPainting = prefersPainting;
    this.#clearCode = 1 << codeSize;
    this.#output = room;
    room[0] = 0;
    this.#nextCode = this.#clearCode + 2;
    this.#clear();
  }

  /** Encodes about this many more pixels, and says whether any are left. */
  advance(pixels: number): boolean {
    const { count, indices, keeping } = this.#choices;
    const best = this.#best;
    for (const end = Math.min(count, this.#position + pixels); this.#position < end; ) {
      const at = this.#position;
      best.score = -1;
      if (keeping[at] >= 0 && !this.#prefersPainting) this.#searchFrom(this.#transparent);
      if (indices[at] !== this.#transparent) this.#searchFrom(indices[at]);
      if (best.score < 0) this.#searchFrom(this.#transparent);
      for (let i = at + best.length - 1, code = best.code; i >= at; i--, code = this.#parents[code]) {
        // The newest string ends in this one's first symbol, which is not known until the walk has reached it.
        indices[i] = code === this.#nextCode ? this.#firstSymbolOf(code) : this.#symbols[code];
      }
      this.#write(best.code);
      if (this.#extend(indices[at])) this.#nextCode++;
      this.#lastCode = best.code;
      this.#position += best.length;
      if (this.#nextCode === MOST_CODES && this.#isStale()) this.#clear();
    }
    return this.#position < count;
  }

  finish(): Uint8Array {
    this.#write(this.#clearCode + 1);
    return this.#output.subarray(0, Math.ceil(this.#bitCount / 8));
  }

  #firstSymbolOf(string: number): number {
    let code = string;
    while (code >= this.#clearCode) code = this.#parents[code];
    return code;
  }

  /** Adds the last string and one more symbol to the tree, as the next code, unless there is no room or no last string. */
  #extend(symbol: number): boolean {
    const code = this.#nextCode;
    if (this.#lastCode === NONE || code === MOST_CODES) return false;
    this.#symbols[code] = symbol;
    this.#parents[code] = this.#lastCode;
    this.#firstChildren[code] = NONE;
    this.#siblings[code] = this.#firstChildren[this.#lastCode];
    this.#firstChildren[this.#lastCode] = code;
    return true;
  }

  /** How well a symbol serves a pixel. It is negative where it may not be used. */
  #marginOf(symbol: number, at: number): number {
    return symbol === this.#transparent
      ? this.#keeping[at]
      : this.#slack[at] - distanceBetween(this.#targets[at], this.#table[symbol]);
  }

  /** Depth first, through the strings that start with `root`. The string that this very symbol adds is one of them. */
  #searchFrom(root: number): void {
    const best = this.#best;
    const scores = this.#scores;
    const firstChildren = this.#firstChildren;
    const siblings = this.#siblings;
    const start = this.#position;
    const longest = this.#choices.count - start;
    let margin = this.#marginOf(root, start);
    if (margin < 0) return;
    const isExtended = this.#extend(root);
    for (let code = root, length = 1, tries = 1; code !== NONE; length++, tries++) {
      scores[length] = scores[length - 1] + margin + PIXEL_WORTH;
      if (scores[length] > best.score) {
        best.code = code;
        best.length = length;
        best.score = scores[length];
      }
      let next = length < longest ? firstChildren[code] : NONE;
      for (;;) {
        for (; next !== NONE; next = siblings[next]) {
          margin = this.#marginOf(this.#symbols[next], start + length);
          if (margin >= 0) break;
        }
        if (next !== NONE || length === 1 || tries > best.length + this.#patience) break;
        next = siblings[code];
        code = this.#parents[code];
        length--;
      }
      code = next;
    }
    if (isExtended) firstChildren[this.#lastCode] = siblings[this.#nextCode];
  }

  /** A full table is kept for as long as it does better than it did on average while it was being filled. */
  #isStale(): boolean {
    const [trial, all] = [this.#sinceTrial, this.#sinceClear];
    const bits = this.#bitCount - trial.bitCount;
    if (bits < TRIAL_CODES * WIDEST_CODE) return false;
    const isFirst = trial === all;
    this.#sinceTrial = { position: this.#position, bitCount: this.#bitCount };
    return (
      !isFirst &&
      bits / (this.#position - trial.position) > (this.#bitCount - all.bitCount) / (this.#position - all.position)
    );
  }

  #clear(): void {
    this.#write(this.#clearCode);
    this.#firstChildren.fill(NONE, 0, this.#clearCode);
    this.#nextCode = this.#clearCode + 2;
    this.#lastCode = NONE;
    this.#sinceTrial = this.#sinceClear = { position: this.#position, bitCount: this.#bitCount };
  }

  /** A code is as wide as the next one to be added, which it may itself be. */
  #write(code: number): void {
    const output = this.#output;
    const at = Math.floor(this.#bitCount / 8);
    const shifted = code << (this.#bitCount % 8);
    output[at] |= shifted;
    output[at + 1] = shifted >> 8;
    output[at + 2] = shifted >> 16;
    this.#bitCount += Math.min(WIDEST_CODE, 32 - Math.clz32(this.#nextCode));
  }
}

/**
 * Where much has moved, as in a scroll, a pixel that may be kept or painted gives each string two spellings, which share
 * the codes. A sample from the frame's middle shows whether painting alone does better.
 */
export function isPaintingSmaller(choices: Choices, settings: LzwSettings, room: Uint8Array): boolean {
  const { targets, slack, keeping, indices } = choices;
  const count = Math.floor(choices.count * SAMPLED_SHARE);
  if (count < FEWEST_SAMPLED || settings.transparentIndex === undefined) return false;
  const middle = [(choices.count - count) >> 1, (choices.count + count) >> 1] as const;
  const [keepingBytes, paintingBytes] = [false, true].map((prefersPainting) => {
    const sample = {
      count,
      targets: targets.subarray(...middle),
      slack: slack.subarray(...middle),
      keeping: keeping.subarray(...middle),
      indices: Uint8Array.from(indices.subarray(...middle)),
    };
    const encoder = new LzwEncoder(sample, { ...settings, prefersPainting }, room);
    encoder.advance(count);
    return encoder.finish().length;
  });
  return paintingBytes < keepingBytes;
}

/** At worst each pixel takes a code of its own, and a few codes clear the table. */
export function roomFor(pixels: number): number {
  return Math.ceil(1.51 * pixels) + 8;
}
