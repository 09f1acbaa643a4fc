import { foldIndex, View } from '../../../cpu/tasks/view.as';
import { TRANSPARENT, U8, U16, WarpMapping, WarpSampling, WRAP } from '../../../generated/abi.as';
import { PIXEL, storeRow, storeWeightedRow } from '../../../kernel-kit/image/rows.as';
import { withAlphaOf } from '../../../kernel-kit/math/vectors.as';
import { bicubic, bilinear } from './interpolate.as';
import { findPositions, POSITION, wAt } from './positions.as';

/** Runs this short find their source in the cache at any angle, and few of them cross an edge. */
const RUN = 64;
const POSITIONS = memory.data(RUN * POSITION, 16);
const SUMS = memory.data(RUN * PIXEL, 16);
/** The pixels round one position, where the border has a say in them: four rows of four. */
const PATCH = memory.data(16 * PIXEL, 16);

export function warp(result: View, source: View, sampling: WarpSampling, mapping: WarpMapping): void {
  const size = i32x4(sampling.width, sampling.height, 0, 0);
  for (let x = result.x; x < result.x + result.width; x += RUN) {
    const count = min(RUN, result.x + result.width - x);
    for (let y = result.y; y < result.y + result.height; y++) {
      if (sampling.border == TRANSPARENT && missesPicture(mapping, x, y, count, size)) {
        memory.fill(result.at(x, y), 0, count * result.pixelBytes);
        continue;
      }
      findPositions(POSITIONS, mapping, x, y, count, 1);
      if (sampling.taps == 1) pickRun(result.at(x, y), count, source, sampling);
      else if (source.format == U8) interpolateRun<u8>(result, x, y, count, source, sampling, 1.0 / 255);
      else if (source.format == U16) interpolateRun<u16>(result, x, y, count, source, sampling, 1.0 / 65535);
      else interpolateRun<f32>(result, x, y, count, source, sampling, 1);
    }
  }
}

/** Short of the horizon a run's source is a straight line, so it is enough that both ends are well past one edge. */
function missesPicture(mapping: WarpMapping, x: i32, y: i32, count: i32, size: v128): bool {
  const last = x + count - 1;
  if (wAt(mapping, x, y) * wAt(mapping, last, y) <= 0) return false;
  findPositions(POSITIONS, mapping, x, y, 2, last - x);
  const isBefore = i32x4.lt_s(i32x4.max_s(v128.load(POSITIONS), v128.load(POSITIONS, POSITION)), i32x4.splat(-3));
  const least = i32x4.min_s(v128.load(POSITIONS), v128.load(POSITIONS, POSITION));
  return (i32x4.bitmask(v128.or(isBefore, i32x4.gt_s(i32x4.sub(least, size), i32x4.splat(2)))) & 3) != 0;
}

function pickRun(to: usize, count: i32, source: View, sampling: WarpSampling): void {
  for (let i = 0, at = POSITIONS; i < count; i++, at += POSITION) {
    copyPixel(to + i * source.pixelBytes, source, sampling, load<i32>(at), load<i32>(at, 4));
  }
}

function interpolateRun<T>(
  result: View,
  x: i32,
  y: i32,
  count: i32,
  source: View,
  sampling: WarpSampling,
  unit: f32,
): void {
  const opaque = source.opaque != 0;
  const scale = f32x4.splat(unit);
  const toUnit = opaque ? scale : withAlphaOf(f32x4.mul(scale, scale), scale);
  const before = sampling.taps / 2 - 1;
  let isSolid = opaque;
  for (let i = 0; i < count; i++) {
    // Each of these has a loop of its own, with no test of what it is for.
    if (sampling.taps == 4 && opaque) i = inline.always(interpolateInside<T>(i, count, source, toUnit, 4, true));
    else if (sampling.taps == 4) i = inline.always(interpolateInside<T>(i, count, source, toUnit, 4, false));
    else if (opaque) i = inline.always(interpolateInside<T>(i, count, source, toUnit, 2, true));
    else i = inline.always(interpolateInside<T>(i, count, source, toUnit, 2, false));
    if (i == count) break;
    const at = POSITIONS + POSITION * i;
    fillPatch(source, sampling, load<i32>(at) - before, load<i32>(at, 4) - before);
    const pitch = 4 * source.pixelBytes;
    const sum = sampling.taps == 4 ? bicubic<T>(PATCH, pitch, at, opaque) : bilinear<T>(PATCH, pitch, at, opaque);
    v128.store(SUMS + i * PIXEL, f32x4.mul(sum, toUnit));
    isSolid = false;
  }
  if (isSolid && result.format == U8) storeRow(result, x, y, count, SUMS);
  else storeWeightedRow(result, x, y, count, SUMS);
}

/** Goes on until a position's square is not wholly in the view, and gives its index. */
function interpolateInside<T>(first: i32, count: i32, source: View, toUnit: v128, taps: i32, opaque: bool): i32 {
  const left = source.x + taps / 2 - 1;
  const top = source.y + taps / 2 - 1;
  const columns: u32 = max(0, source.width - taps + 1);
  const rows: u32 = max(0, source.height - taps + 1);
  const data = source.data;
  const pitch = source.pitch;
  let i = first;
  for (; i < count; i++) {
    const at = POSITIONS + POSITION * i;
    const x: u32 = load<i32>(at) - left;
    const y: u32 = load<i32>(at, 4) - top;
    if (x >= columns) break;
    if (y >= rows) break;
    const corner = data + y * pitch + x * 4 * sizeof<T>();
    const sum =
      taps == 4
        ? inline.always(bicubic<T>(corner, pitch, at, opaque))
        : inline.always(bilinear<T>(corner, pitch, at, opaque));
    v128.store(SUMS + i * PIXEL, f32x4.mul(sum, toUnit));
  }
  return i;
}

function fillPatch(source: View, sampling: WarpSampling, left: i32, top: i32): void {
  for (let y = 0; y < sampling.taps; y++) {
    for (let x = 0; x < sampling.taps; x++) {
      copyPixel(PATCH + (4 * y + x) * source.pixelBytes, source, sampling, left + x, top + y);
    }
  }
}

function copyPixel(to: usize, source: View, sampling: WarpSampling, x: i32, y: i32): void {
  const column = viewIndex(x, sampling.width, source.x, source.width, sampling.border);
  const row = viewIndex(y, sampling.height, source.y, source.height, sampling.border);
  const from = source.data + row * source.pitch + column * source.pixelBytes;
  for (let i = 0; i < source.pixelBytes; i += 4) store<u32>(to + i, (column | row) < 0 ? 0 : load<u32>(from + i));
}

/** As `bufferIndex` in warp.wgsl. */
function viewIndex(at: i32, size: i32, origin: i32, length: i32, border: i32): i32 {
  if (border == WRAP) return min(foldIndex(at - origin, size, WRAP), length - 1);
  const folded = foldIndex(at, size, border);
  return folded < 0 ? -1 : max(0, min(folded - origin, length - 1));
}
