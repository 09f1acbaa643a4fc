// Puts lines together in fours. An outline scores for the edge along its sides, and loses for gaps in them, and for
// edges that run on past its corners.
import { crossing, type EdgeLine } from './edge-lines.js';

export interface PageOutline {
  /** Clockwise. */
  readonly sides: readonly EdgeLine[];
  readonly score: number;
}

/** In pixels. */
const SHORTEST_SIDE = 40;
/** The share of each side that must have an edge. A hand or a pen may cover the rest. */
const LEAST_SUPPORT = 0.15;
/** In degrees, how far perspective may take a corner from square. */
const MOST_SKEW = 45;
/** In pixels, the stretch past a corner in which a side's edge should have ended. */
const PAST_CORNER = [3, 15];
/** For each pixel, where one of edge scores 1. An overrun is a sign of a tile, or of only a part of the page. */
const [GAP_COST, OVERRUN_COST] = [0.5, 3];
const MOST_OUTLINES = 24;

/** The best first. */
export function findOutlines(lines: readonly EdgeLine[]): PageOutline[] {
  // For each line, those that can follow it at a corner: how far along each of the two that corner lies.
  const corners = lines.map((line) =>
    lines.flatMap((other, next) => {
      if (Math.abs(((other.degrees - line.degrees + 360) % 360) - 90) > MOST_SKEW) return [];
      return { next, end: crossing(line, other), start: crossing(other, line) };
    }),
  );
  const scoreOf = (line: number, start: number, end: number): number => {
    const support = lines[line].support(start, end);
    const isSide = end - start >= SHORTEST_SIDE && support >= LEAST_SUPPORT * (end - start);
    if (!isSide) return Number.NaN;
    const [near, far] = PAST_CORNER;
    const overrun = lines[line].support(start - far, start - near) + lines[line].support(end + near, end + far);
    return support - GAP_COST * (end - start - support) - OVERRUN_COST * overrun;
  };

  const outlines: PageOutline[] = [];
  // The first side is the one that comes first among the lines, so that each outline is met once.
  for (const [first, following] of corners.entries()) {
    const closing = corners.map((list) => list.find(({ next }) => next === first));
    for (const a of following) {
      if (a.next < first) continue;
      for (const b of corners[a.next]) {
        const second = b.next > first ? scoreOf(a.next, a.start, b.end) : Number.NaN;
        if (Number.isNaN(second)) continue;
        for (const c of corners[b.next]) {
          const d = closing[c.next];
          if (!d || c.next < first) continue;
          const third = scoreOf(b.next, b.start, c.end);
          if (Number.isNaN(third)) continue;
          const score = second + third + scoreOf(c.next, c.start, d.end) + scoreOf(first, d.start, a.end);
          if (!(score > (outlines[MOST_OUTLINES - 1]?.score ?? 0))) continue;
          outlines.push({ sides: [first, a.next, b.next, c.next].map((line) => lines[line]), score });
          outlines.sort((one, other) => other.score - one.score).splice(MOST_OUTLINES);
        }
      }
    }
  }
  return outlines;
}
