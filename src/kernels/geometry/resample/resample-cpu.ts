import { Stepwise } from '../../../core/async/stepwise.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { Address, CpuTile } from '../../../graph/cpu-pass.js';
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

const pairTableOf = perAxis((axis: Axis) => new Stepwise(tabulatePairs(axis)));

function* tabulatePairs({ size, tabulation }: Axis): Generator<void, PairTable | undefined> {
  const { starts, offsets, weights } = yield* tabulation.steps();
  let taps = 0;
  for (let i = 0; i < size; i++) taps = Math.max(taps, offsets[i + 1] - offsets[i]);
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
  return { ...(yield* tabulate(size, pairsOf, Int32Array)), shift };
}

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

/** There are none unless the pixels stay in whole numbers. */
export function pairTablesOf(resampling: ResamplePass): Stepwise<PairTable | undefined>[] {
  const { format, source, opaque, linear, across, down } = resampling;
  const staysInBytes = format === 'u8' && source.node.type.format === 'u8' && opaque && !linear;
  return staysInBytes ? [pairTableOf(across), pairTableOf(down)] : [];
}

export function resampleOnCpu(tile: CpuTile, resampling: ResamplePass): void {
  const [across, down] = pairTablesOf(resampling).map(({ value }) => value);
  if (across && down) resampleBytes(tile, resampling, across, down);
  else resampleFloats(tile, resampling);
}

function resampleBytes(tile: CpuTile, resampling: ResamplePass, across: PairTable, down: PairTable): void {
  const { x, y, width, height } = tile.region;
  const [result, source] = [tile.result, tile.view(resampling.source)];
  const needed = tile.regionOf(resampling.source);
  const bandRows = 16 / resampling.source.node.type.channels;
  const bandBytes = 32 * roundUp(needed.width + 1, 16);
  const bands = tile.scratch(bandBytes * Math.ceil(height / bandRows));
  const strips = tile.scratch(512 * (needed.height + 4));
  const sums = tile.scratch(32 * roundUp(Math.max(width, height), 4));
  const [columns, rows] = [slice(tile, across, x, width), slice(tile, down, y, height)];
  // The bits below a whole level that are kept between the axes.
  const kept = Math.min(LANE_BITS, SUM_BITS - across.shift);
  const between = { bands, bandBytes, sums };
  tile.call(wasm.resampleBytesDown({ height, source, shift: down.shift - kept, strips, ...between, ...rows }));
  tile.call(
    wasm.resampleBytesAcross({ result, firstPair: needed.x >> 1, shift: across.shift + kept, ...between, ...columns }),
  );
}

function resampleFloats(tile: CpuTile, resampling: ResamplePass): void {
  const { premultiplies, unpremultiplies, linear = false } = resampling;
  const { x, y, width, height } = tile.region;
  const [result, source] = [tile.result, tile.view(resampling.source)];
  const needed = tile.regionOf(resampling.source);
  const pixel = 4 * resampling.source.node.type.channels;
  const row = tile.scratch(pixel * Math.max(needed.width, width));
  const between = tile.scratch(pixel * width * needed.height);
  const [columns, rows] = [
    slice(tile, resampling.across.table, x, width),
    slice(tile, resampling.down.table, y, height),
  ];
  tile.call(wasm.resampleRows({ between, width, source, premultiplies, linear, row, ...columns }));
  tile.call(wasm.resampleColumns({ result, between, top: needed.y, unpremultiplies, linear, row, ...rows }));
}

function slice(
  tile: CpuTile,
  { starts, offsets, weights }: AxisTable<Float32Array | Int32Array>,
  first: number,
  count: number,
): Record<keyof AxisTable, Address> {
  return {
    starts: tile.read(starts.subarray(first, first + count)),
    offsets: tile.read(offsets.subarray(first, first + count + 1)),
    weights: tile.read(weights.subarray(offsets[first], offsets[first + count])),
  };
}
