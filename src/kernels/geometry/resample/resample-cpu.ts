import { roundUp } from '../../../core/memory.js';
import type { CpuTile } from '../../../graph/cpu-pass.js';
import { type Axis, type AxisTable, perAxis, tabulate } from './axis.js';
import type { ResamplePass } from './resample.js';

/** Whole-number weights in units of 2^-`shift`, two to a word. `starts` counts pairs of source pixels. */
interface PairTable extends AxisTable<Int32Array> {
  readonly shift: number;
}

/** A sum of levels has room for this many bits below a whole level, with overshoot. */
const SUM_BITS = 22;
/** A 16-bit lane has room for this many. */
const LANE_BITS = 6;
/** Longer sums need finer weights, which leave too few bits between the axes. */
const MOST_WHOLE_TAPS = 4096;

const pairTableOf = perAxis(({ size, table }: Axis): PairTable | undefined => {
  const { starts, offsets, weights } = table;
  const taps = starts.reduce((most, _, i) => Math.max(most, offsets[i + 1] - offsets[i]), 0);
  if (taps > MOST_WHOLE_TAPS) return undefined;
  let largest = 0;
  for (let i = 0; i < weights.length; i++) largest = Math.max(largest, Math.abs(weights[i]));
  // Rounding the weights then moves a sum by a quarter of a level at the very most.
  const wanted = Math.max(SUM_BITS - LANE_BITS, Math.ceil(Math.log2(taps)) + 8);
  const shift = Math.min(wanted, Math.floor(Math.log2(32766 / largest)));
  const pairsOf = (i: number) => ({
    start: starts[i] >> 1,
    weights: inPairs(weights.subarray(offsets[i], offsets[i + 1]), starts[i] & 1, 2 ** shift),
  });
  return { ...tabulate(size, pairsOf, Int32Array), shift };
});

/** Rounds the running total and not each weight, so that they still sum to 1 and a flat picture stays flat. */
function inPairs(weights: Float32Array, skipped: number, one: number): number[] {
  const pairs = skipped ? [0] : [];
  for (let i = 0, total = 0, given = 0; i < weights.length; i++) {
    total += weights[i];
    const whole = Math.floor(total * one + 0.5) - given;
    given += whole;
    if ((skipped + i) & 1) pairs[pairs.length - 1] |= whole << 16;
    else pairs.push(whole & 0xffff);
  }
  return pairs;
}

export function resampleOnCpu(tile: CpuTile, resampling: ResamplePass): void {
  const staysInBytes =
    resampling.format === 'u8' &&
    resampling.source.node.type.format === 'u8' &&
    resampling.opaque &&
    !resampling.linear;
  const [across, down] = staysInBytes ? [resampling.across, resampling.down].map((axis) => pairTableOf(axis)) : [];
  if (across && down) resampleBytes(tile, resampling, across, down);
  else resampleFloats(tile, resampling);
}

function resampleBytes(tile: CpuTile, { source }: ResamplePass, across: PairTable, down: PairTable): void {
  const { x, y, width, height } = tile.region;
  const needed = tile.regionOf(source);
  const bandBytes = 32 * roundUp(needed.width + 1, 16);
  const bands = tile.scratch(bandBytes * Math.ceil(height / 4));
  const strips = tile.scratch(512 * (needed.height + 4));
  const sums = tile.scratch(32 * roundUp(Math.max(width, height), 4));
  const [input, output] = [tile.input(source), tile.output];
  const [columns, rows] = [slice(tile, across, x, width), slice(tile, down, y, height)];
  // The bits below a whole level that are kept between the axes.
  const kept = Math.min(LANE_BITS, SUM_BITS - across.shift);
  tile.call('resampleBytesDown', bands, bandBytes, height, input, ...rows, down.shift - kept, strips, sums);
  tile.call('resampleBytesAcross', output, bands, bandBytes, needed.x >> 1, ...columns, across.shift + kept, sums);
}

function resampleFloats(tile: CpuTile, resampling: ResamplePass): void {
  const { source, premultiplies, unpremultiplies, linear = false } = resampling;
  const { x, y, width, height } = tile.region;
  const needed = tile.regionOf(source);
  const row = tile.scratch(16 * Math.max(needed.width, width));
  const between = tile.scratch(16 * width * needed.height);
  const [columns, rows] = [
    slice(tile, resampling.across.table, x, width),
    slice(tile, resampling.down.table, y, height),
  ];
  tile.call('resampleRows', between, width, tile.input(source), ...columns, +premultiplies, +linear, row);
  tile.call('resampleColumns', tile.output, between, needed.y, ...rows, +unpremultiplies, +linear, row);
}

function slice(tile: CpuTile, table: AxisTable<Float32Array | Int32Array>, first: number, count: number): number[] {
  return [
    tile.read(table.starts.subarray(first, first + count)),
    tile.read(table.offsets.subarray(first, first + count + 1)),
    tile.read(table.weights.subarray(table.offsets[first], table.offsets[first + count])),
  ];
}
