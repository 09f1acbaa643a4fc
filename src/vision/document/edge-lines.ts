// Straight edges that could be a page's sides. Unlike in `findLines`, an edge pixel votes only for lines that run its own
// way, with their bright side on its bright side, so that texture and text collect few votes.
import type { Point } from '../../core/points.js';
import { Accumulator, COSINES, SINES, type VotedLine } from './accumulator.js';
import { type Edges, FULL_WEIGHT } from './edges.js';

/** The points with `x cos + y sin = distance`. That normal points to its bright side. */
export interface DirectedLine {
  readonly cos: number;
  readonly sin: number;
  readonly distance: number;
}

/** In degrees, how far a pixel's direction may be from that of a line that it lies on. */
const TOLERANCE = 25;
/** Those of about ten pixels of a good edge. */
const LEAST_VOTES = 70;
const MOST_LINES = 120;
/** In pixels, how far to either side of a line its edge may lie. Paper is never quite flat. */
const SLACK = 3;

export function pointOn({ cos, sin, distance }: DirectedLine, along: number): Point {
  return [distance * cos + along * sin, distance * sin - along * cos];
}

/** How far along `line` the other crosses it. Along the sides of something bright, that grows clockwise. */
export function crossing(line: DirectedLine, other: DirectedLine): number {
  const cosine = line.cos * other.cos + line.sin * other.sin;
  return (other.distance - line.distance * cosine) / (line.sin * other.cos - line.cos * other.sin);
}

/** A line, and where along it there is an edge. */
export class EdgeLine implements DirectedLine {
  readonly degrees: number;
  readonly cos: number;
  readonly sin: number;
  readonly distance: number;
  readonly #reach: number;
  /** The weight of the edge before each place, from −reach on. */
  readonly #totals: Uint16Array;

  /** `visit` gets the index of each edge pixel that lies on it. */
  constructor(edges: Edges, { degrees, distance }: VotedLine, visit: (at: number) => void) {
    const { width, height, weights, directions } = edges;
    const [cos, sin, reach] = [COSINES[degrees], SINES[degrees], Math.ceil(Math.hypot(width, height))];
    [this.degrees, this.cos, this.sin, this.distance, this.#reach] = [degrees, cos, sin, distance, reach];
    const totals = new Uint16Array(2 * reach + 1);
    // Looking along rows or columns, and not along the normal, cannot slip between the pixels of a slanting edge.
    const isSteep = Math.abs(cos) > Math.abs(sin);
    for (let along = -reach; along < reach; along++) {
      let weight = 0;
      const column = Math.floor(distance * cos + along * sin + 0.5);
      const row = Math.floor(distance * sin - along * cos + 0.5);
      if (column >= SLACK && row >= SLACK && column < width - SLACK && row < height - SLACK) {
        for (let off = -SLACK; off <= SLACK; off++) {
          const at = row * width + column + (isSteep ? off : off * width);
          if (weights[at] === 0 || 180 - Math.abs(Math.abs(directions[at] - degrees) - 180) > TOLERANCE) continue;
          visit(at);
          weight = Math.max(weight, weights[at]);
        }
      }
      totals[along + reach + 1] = totals[along + reach] + weight;
    }
    this.#totals = totals;
  }

  /** How many pixels of edge there are between two places along it. */
  support(from: number, to: number): number {
    return (this.#totalAt(to) - this.#totalAt(from)) / FULL_WEIGHT;
  }

  #totalAt(along: number): number {
    return this.#totals[Math.max(0, Math.min(2 * this.#reach, Math.floor(along + 0.5) + this.#reach))];
  }
}

/** The lines with the most votes. Each takes its pixels' votes away from the rest, so that an edge is found only once. */
export function findEdgeLines(edges: Edges): EdgeLine[] {
  const unclaimed = edges.weights.slice();
  const accumulator = new Accumulator(edges);
  for (let at = 0; at < unclaimed.length; at++)
    if (unclaimed[at]) accumulator.add(at, edges.directions[at], unclaimed[at]);
  const claim = (at: number): void => {
    if (unclaimed[at]) accumulator.add(at, edges.directions[at], -unclaimed[at]);
    unclaimed[at] = 0;
  };

  const lines: EdgeLine[] = [];
  while (lines.length < MOST_LINES) {
    const best = accumulator.takeBest();
    if (best.votes < LEAST_VOTES) break;
    lines.push(new EdgeLine(edges, best, claim));
  }
  return lines;
}
