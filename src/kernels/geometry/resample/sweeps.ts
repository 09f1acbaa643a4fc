import { quadsIn, Table } from '../../../graph/gpu-pass.js';
import { type Axis, perAxis } from './axis.js';

/** An axis as shaders take it: four outputs share one sweep of loads, with a weight for each of them at each load. */
export interface Sweeps {
  /** For each four outputs, their first source pixel and how many there are. */
  readonly spans: Int32Array;
  /** All the sweeps' first weights, then all their second ones, so that neighbouring threads read neighbours. */
  readonly weights: Float32Array;
}

/** A shader's loop takes this many loads at a time, so that they are in flight together. */
export const LOADS_AT_ONCE = 4;

/** For the `count` outputs from `first` on. */
export const sweepsOf = perAxis((axis: Axis, first: number, count: number): Sweeps => {
  const { table } = axis;
  const spans = new Int32Array(2 * quadsIn(count));
  let longest = 0;
  for (let i = 0; i < count; i += 4) {
    spans.set(axis.reach(first + i, Math.min(4, count - i)), i / 2);
    longest = Math.max(longest, spans[i / 2 + 1]);
  }
  const stride = 4 * quadsIn(count);
  const weights = new Float32Array(stride * Math.ceil(longest / LOADS_AT_ONCE) * LOADS_AT_ONCE);
  for (let i = 0; i < count; i++) {
    let at = (table.starts[first + i] - spans[2 * (i >> 2)]) * stride + i;
    for (let tap = table.offsets[first + i]; tap < table.offsets[first + i + 1]; tap++, at += stride) {
      weights[at] = table.weights[tap];
    }
  }
  return { spans, weights };
});

/** What the shaders bind of one axis. */
export function sweepBindings(name: 'across' | 'down', { spans, weights }: Sweeps): Record<string, Table | number> {
  return {
    [`${name}Spans`]: new Table(spans),
    [`${name}Weights`]: new Table(weights),
    [`${name}Count`]: spans.length / 2,
  };
}

/**
 * Shares spans, each a start and a length, out in tiles that cover at most `widest` between them. A tile is four
 * numbers: its first span and their count, then the start and length of what they cover. There are none where a tile
 * would hold fewer than `fewest` spans on average.
 */
export function cutInTiles(spans: Int32Array, widest: number, fewest: number, most: number): Int32Array | undefined {
  const tiles: number[] = [];
  const count = spans.length / 2;
  for (let first = 0, end = 0; first < count; first = end) {
    let [left, right] = [spans[2 * first], spans[2 * first]];
    for (; end < Math.min(count, first + most); end++) {
      const newLeft = Math.min(left, spans[2 * end]);
      const newRight = Math.max(right, spans[2 * end] + spans[2 * end + 1]);
      if (newRight - newLeft > widest) break;
      left = newLeft;
      right = newRight;
    }
    if (end === first) return undefined;
    tiles.push(first, end - first, left, right - left);
  }
  return tiles.length / 4 <= Math.ceil(count / fewest) ? Int32Array.from(tiles) : undefined;
}
