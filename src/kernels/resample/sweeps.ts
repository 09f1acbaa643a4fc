import { quadsIn, Table } from '../../graph/gpu-pass.js';
import { type Axis, perAxis } from './axis.js';

/** An axis as shaders take it: four outputs share one sweep of loads, with a weight for each of them at each load. */
export interface Sweeps {
  /** For each four outputs, their first source pixel and how many there are. */
  readonly spans: Int32Array;
  /** All the sweeps' first weights, then all their second ones, and so on, so that neighbouring threads read neighbours. */
  readonly weights: Float32Array;
}

/** A shader's loop takes this many loads at a time, so that they are in flight together. */
export const LOADS_AT_ONCE = 4;

const wholeSweeps = perAxis((axis) => groupInFours(axis, 0, axis.size));

/** For the `count` outputs from `first` on. */
export function sweepsOf(axis: Axis, first: number, count: number): Sweeps {
  return count === axis.size ? wholeSweeps(axis) : groupInFours(axis, first, count);
}

function groupInFours(axis: Axis, first: number, count: number): Sweeps {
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
}

/** The bindings of sweep.wgsl, under the name that it was given. */
export function sweepBindings(name: string, { spans, weights }: Sweeps): Record<string, Table | number> {
  return {
    [`${name}_spans`]: new Table(spans),
    [`${name}_weights`]: new Table(weights),
    [`${name}_count`]: spans.length / 2,
  };
}

/**
 * Shares a row's quads out in tiles that read at most `columns` source columns each, counted from a whole quad of a
 * buffer that starts at `origin`. Each tile is four numbers: its first quad and their count, then the same of the
 * source's quads. It gives undefined where one sweep alone is too long.
 */
export function cutInTiles(
  { spans }: Sweeps,
  origin: number,
  columns: number,
  mostQuads: number,
): Int32Array | undefined {
  const tiles: number[] = [];
  const count = spans.length / 2;
  for (let first = 0, end = 0; first < count; first = end) {
    let [left, right] = [Number.POSITIVE_INFINITY, 0];
    for (; end < Math.min(count, first + mostQuads); end++) {
      const start = spans[2 * end] - origin;
      const [newLeft, newRight] = [Math.min(left, start >> 2), Math.max(right, quadsIn(start + spans[2 * end + 1]))];
      if (4 * (newRight - newLeft) > columns) break;
      [left, right] = [newLeft, newRight];
    }
    if (end === first) return undefined;
    tiles.push(first, end - first, left, right - left);
  }
  return Int32Array.from(tiles);
}
