import { Stepwise } from '../../../core/async/stepwise.js';
import { type Border, foldIndex } from '../../../core/border.js';
import { LruCache } from '../../../core/lru-cache.js';

/** The weights of one output, over the source pixels from `start` on. They may reach past the edge. */
export interface Taps {
  readonly start: number;
  readonly weights: readonly number[];
}

type Span = [start: number, length: number];

/** Output `i` weighs the source from `starts[i]` on, by `weights[offsets[i]]` up to `weights[offsets[i + 1]]`. */
export interface AxisTable<Weights = Float32Array> {
  readonly starts: Int32Array;
  readonly offsets: Int32Array;
  readonly weights: Weights;
}

/** About two milliseconds' worth. */
const WEIGHTS_A_STEP = 2 ** 15;

export function* tabulate<Weights extends Float32Array | Int32Array>(
  size: number,
  tapsOf: (index: number) => Taps,
  type: new (length: number) => Weights,
): Generator<void, AxisTable<Weights>> {
  const starts = new Int32Array(size);
  const offsets = new Int32Array(size + 1);
  let weights = new type(0);
  for (let i = 0; i < size; i++) {
    const taps = tapsOf(i);
    starts[i] = taps.start;
    offsets[i + 1] = offsets[i] + taps.weights.length;
    if (offsets[i + 1] > weights.length) {
      const roomier = new type(2 * offsets[i + 1]);
      roomier.set(weights);
      weights = roomier;
    }
    for (let tap = 0; tap < taps.weights.length; tap++) weights[offsets[i] + tap] = taps.weights[tap];
    if ((offsets[i] % WEIGHTS_A_STEP) + taps.weights.length >= WEIGHTS_A_STEP) yield;
  }
  return { starts, offsets, weights: weights.slice(0, offsets[size]) as Weights };
}

/** A table has several weights for each pixel of an axis. Past this, they would take gigabytes. */
export const LONGEST_AXIS = 2 ** 22;
const BLOCK = 256;
const recentAxes = new LruCache<string, Axis>(32);

/** How one axis of a resampling maps source pixels to outputs. Its tables are built when they are first needed. */
export class Axis {
  readonly sourceSize: number;
  readonly size: number;
  readonly border: Border;
  readonly tabulation: Stepwise<AxisTable>;
  /** The reach of each block of outputs that has been asked for, since a search for tiles asks for long runs. */
  readonly #blocks: Span[] = [];

  /** `key` names `tapsOf`, so that a chain that is built again for each frame reuses its tables. */
  static of(key: string, sourceSize: number, size: number, border: Border, tapsOf: (index: number) => Taps): Axis {
    const fullKey = `${key} ${sourceSize} ${size} ${border}`;
    return recentAxes.getOrCreate(fullKey, () => new Axis(sourceSize, size, border, tapsOf));
  }

  private constructor(sourceSize: number, size: number, border: Border, tapsOf: (index: number) => Taps) {
    this.sourceSize = sourceSize;
    this.size = size;
    this.border = border;
    this.tabulation = new Stepwise(tabulate(size, (i) => this.#folded(tapsOf(i)), Float32Array));
  }

  get table(): AxisTable {
    return this.tabulation.value;
  }

  /** How many source pixels each output moves on by, on average. */
  get shrink(): number {
    const { starts } = this.table;
    const [from, to] = [Math.floor(this.size / 4), Math.floor((3 * this.size) / 4)];
    return to > from ? (starts[to] - starts[from]) / (to - from) : this.sourceSize;
  }

  /** The source pixels that `count` outputs from `first` on depend on. */
  reach(first: number, count: number): Span {
    const { starts, offsets } = this.table;
    let start = starts[first];
    let end = start;
    for (let i = first; i < first + count; i++) {
      let from = starts[i];
      let length = offsets[i + 1] - offsets[i];
      if (i % BLOCK === 0 && i + BLOCK < first + count) {
        this.#blocks[i / BLOCK] ??= this.reach(i, BLOCK);
        [from, length] = this.#blocks[i / BLOCK];
        i += BLOCK - 1;
      }
      start = Math.min(start, from);
      end = Math.max(end, from + length);
    }
    return [start, end - start];
  }

  /** Moves the weights past the edge onto the pixels that stand there, so that a wide margin costs nothing. */
  #folded(taps: Taps): Taps {
    const { sourceSize, border } = this;
    const count = taps.weights.length;
    if (taps.start >= 0 && taps.start + count <= sourceSize) return taps;
    // Folding a wrap would stretch the taps from one side of the image to the other, which only a small one can afford.
    if (border === 'wrap' && sourceSize > 4 * count) return taps;
    const places = taps.weights.map((_, i) => foldIndex(taps.start + i, sourceSize, border));
    const inside = places.filter((place) => place >= 0);
    if (inside.length === 0) return { start: foldIndex(taps.start, sourceSize, 'clamp'), weights: [0] };
    const start = inside.reduce((a, b) => Math.min(a, b));
    const weights = new Array<number>(inside.reduce((a, b) => Math.max(a, b)) - start + 1).fill(0);
    for (const [i, place] of places.entries()) if (place >= 0) weights[place - start] += taps.weights[i];
    return { start, weights };
  }
}

/** Remembers the last thing that `make` worked out from each axis, which the next frame or strip asks for again. */
export function perAxis<Part extends number[], T>(
  make: (axis: Axis, ...part: Part) => T,
): (axis: Axis, ...part: Part) => T {
  const made = new WeakMap<Axis, { key: string; value: T }>();
  return (axis, ...part) => {
    const key = part.join();
    const last = made.get(axis);
    if (last?.key === key) return last.value;
    const value = make(axis, ...part);
    made.set(axis, { key, value });
    return value;
  };
}
