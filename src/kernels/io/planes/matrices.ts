// The equations of ITU-T H.273, as three rows of three weights and an offset.
import type { AffineRows } from '../../../core/abi.js';
import { dot, invert, type Matrix } from '../../../core/matrix.js';
import type { StructValue } from '../../../core/structs.js';
import type { YuvCoding } from './layouts.js';

/** From red, green and blue in 0..1 to the levels of the three planes. */
export function rowsToLevels({ weights, bits, fullRange }: YuvCoding): Matrix {
  const [unit, top] = [2 ** (bits - 8), 2 ** bits - 1];
  const luma = (row: number[]): number[] => [
    ...row.map((it) => it * (fullRange ? top : 219 * unit)),
    fullRange ? 0 : 16 * unit,
  ];
  if (!weights) return [luma([0, 1, 0]), luma([0, 0, 1]), luma([1, 0, 0])];
  const shares = [weights[0], 1 - weights[0] - weights[1], weights[1]];
  const chroma = (channel: number): number[] => [
    ...shares.map(
      (it, i) => ((fullRange ? top : 224 * unit) * (Number(i === channel) - it)) / (2 - 2 * shares[channel]),
    ),
    128 * unit,
  ];
  return [luma(shares), chroma(2), chroma(0)];
}

/** The way back, from values that stand for `units` levels each. */
export function rowsFromLevels(coding: YuvCoding, units: readonly number[]): Matrix {
  const forward = rowsToLevels(coding);
  const offsets = forward.map((row) => row[3]);
  return invert(forward.map((row) => row.slice(0, 3))).map((row) => [
    ...row.map((it, i) => it * units[i]),
    -dot(row, offsets),
  ]);
}

export function asStruct([first, second, third]: Matrix): StructValue<typeof AffineRows> {
  return { first, second, third };
}
