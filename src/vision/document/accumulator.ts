import type { Size } from '../../core/region.js';

export const COSINES = Float64Array.from({ length: 360 }, (_, degrees) => Math.cos((degrees * Math.PI) / 180));
export const SINES = COSINES.map((_, degrees) => COSINES[(degrees + 270) % 360]);

/** In degrees, how far from its own direction a pixel votes. */
const SPREAD = 6;

export interface VotedLine {
  readonly degrees: number;
  readonly distance: number;
  readonly votes: number;
}

/** Votes for directed lines: a row for each degree, and a column for each distance. */
export class Accumulator {
  readonly #width: number;
  readonly #reach: number;
  readonly #votes: Int16Array[];
  /** For each row, no less than its most votes. Once the voting is over they only fall, so few rows need a new look. */
  readonly #bounds = new Array<number>(360).fill(Number.POSITIVE_INFINITY);

  constructor({ width, height }: Size) {
    this.#width = width;
    this.#reach = Math.ceil(Math.hypot(width, height)) + 2;
    this.#votes = this.#bounds.map(() => new Int16Array(2 * this.#reach + 1));
  }

  /** A pixel, by its index, gives twice its weight to the nearest line in each direction, and once to the next two. */
  add(at: number, direction: number, weight: number): void {
    const x = at % this.#width;
    const y = (at - x) / this.#width;
    for (let turn = -SPREAD; turn <= SPREAD; turn++) {
      const degrees = (direction + turn + 360) % 360;
      const row = this.#votes[degrees];
      const bin = Math.floor(x * COSINES[degrees] + y * SINES[degrees] + 0.5) + this.#reach;
      row[bin - 1] += weight;
      row[bin] += 2 * weight;
      row[bin + 1] += weight;
    }
  }

  /** The line with the most votes, which is then out of the running. */
  takeBest(): VotedLine {
    const bounds = this.#bounds;
    for (;;) {
      const degrees = indexOfMost(bounds);
      const row = this.#votes[degrees];
      const bin = indexOfMost(row);
      const votes = row[bin];
      if (votes < bounds[degrees]) bounds[degrees] = votes;
      else {
        row[bin] = 0;
        return { degrees, distance: bin - this.#reach, votes };
      }
    }
  }
}

function indexOfMost(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}
