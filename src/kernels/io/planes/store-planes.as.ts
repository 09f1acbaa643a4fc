// From colours to planes, a piece of a row of chroma samples at a time. The rows of pixels under it are summed, and the
// sums are then filtered across. `source` has a quad to the left of `luma`'s region, wherever the picture has one.
import { View } from '../../../cpu/tasks/view.as';
import { AffineRows, PLANE_WEIGHT_BITS, PlaneSampling, U8 } from '../../../generated/abi.as';
import { clampSpan } from '../../../kernel-kit/fusion/run.as';
import { convertBytes } from '../../../kernel-kit/image/layouts.as';
import { BLUE, GREEN, loadSpan, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { colorMatrix, weighBytes } from '../../color/matrix/color-matrix.as';

/** With the quad before it, a piece fits a span. */
const PIECE = 960;
/** Two rows of sums, a word for each pixel. */
const FIRST = memory.data(2 * 4096 + 128, 16) + 16;
const SECOND = 4096;

/** For u8 and 8 bits. `rows` has three words for each plane, as `weighBytes` takes them. Chroma's weigh sums of eight pixels. */
export function storePlanesBytes(
  luma: View,
  blue: View,
  red: View,
  source: View,
  sampling: PlaneSampling,
  rows: usize,
): void {
  const lowBytes = i16x8.splat(<i16>(sampling.top & 255));
  const right = luma.x + luma.width;
  for (let y = luma.y; y < luma.y + luma.height; y += 1 + sampling.shiftY) {
    const nextY = min(y + sampling.shiftY, luma.y + luma.height - 1);
    for (let x = luma.x; x < right; x += PIECE) {
      const count = min(PIECE, right - x);
      const margin = min(sampling.shiftX, x);
      let upper = rgbaAt(source, x, y, margin, count, SPARE_SPAN + 16);
      let lower = rgbaAt(source, x, nextY, margin, count, SPARE_SPAN + 8192);
      const leftUpper = load<u32>(upper - 4 * margin);
      const leftLower = load<u32>(lower - 4 * margin);
      store<u32>(FIRST - 4, (leftUpper & 0xff00ff) + (leftLower & 0xff00ff));
      store<u32>(FIRST - 4, ((leftUpper >> 8) & 0xff00ff) + ((leftLower >> 8) & 0xff00ff), SECOND);
      let toUpper = luma.at(x, y);
      let toLower = luma.at(x, nextY);
      const end = FIRST + 4 * count;
      for (let at = FIRST; at < end; at += 32, upper += 32, lower += 32, toUpper += 8, toLower += 8) {
        const left = inline.always(sumAndWeigh(at, v128.load(upper), v128.load(lower), lowBytes, rows));
        const rest = inline.always(sumAndWeigh(at + 16, v128.load(upper, 16), v128.load(lower, 16), lowBytes, rows));
        const upperLevels = v128.shuffle<u64>(left, rest, 0, 2);
        const levels = i8x16.narrow_i16x8_u(upperLevels, v128.shuffle<u64>(left, rest, 1, 3));
        v128.store64_lane(toUpper, levels, 0);
        v128.store64_lane(toLower, levels, 1);
      }
      repeatLast(end);
      storeChromaBytes(blue, red, x, y, count, sampling, rows);
    }
  }
}

/** The address of a pixel as RGBA, with `margin` pixels before it. Other layouts are converted at `spare`. */
function rgbaAt(source: View, x: i32, y: i32, margin: i32, count: i32, spare: usize): usize {
  if (source.channels == 4) return source.at(x, y);
  convertBytes(spare - 4 * margin, 4, source.at(x - margin, y), source.channels, margin + count);
  return spare;
}

/** Stores the sums of red and blue, and of green and alpha. Gives the four upper lumas and then the four lower. */
function sumAndWeigh(at: usize, upper: v128, lower: v128, lowBytes: v128, rows: usize): v128 {
  const upperRedBlue = v128.and(upper, lowBytes);
  const upperGreen = i16x8.shr_u(upper, 8);
  const lowerRedBlue = v128.and(lower, lowBytes);
  const lowerGreen = i16x8.shr_u(lower, 8);
  v128.store(at, i16x8.add(upperRedBlue, lowerRedBlue));
  v128.store(at, i16x8.add(upperGreen, lowerGreen), SECOND);
  return i16x8.narrow_i32x4_s(
    inline.always(weighBytes(rows, upperRedBlue, upperGreen, PLANE_WEIGHT_BITS)),
    inline.always(weighBytes(rows, lowerRedBlue, lowerGreen, PLANE_WEIGHT_BITS)),
  );
}

function storeChromaBytes(
  blue: View,
  red: View,
  x: i32,
  y: i32,
  count: i32,
  sampling: PlaneSampling,
  rows: usize,
): void {
  const isHalved = sampling.shiftX != 0;
  const isInterleaved = sampling.step == 2;
  const before = sampling.isCentered ? 4 : -4;
  let toBlue = blue.at((x >> sampling.shiftX) * sampling.step, y >> sampling.shiftY);
  let toRed = toBlue - blue.data + red.data;
  for (let at = FIRST, end = FIRST + 4 * count; at < end; at += isHalved ? 32 : 16) {
    // Either way, these are sums of eight pixels.
    const redBlue = isHalved ? inline.always(halveSums(at, before)) : i16x8.shl(v128.load(at), 2);
    const green = isHalved ? inline.always(halveSums(at + SECOND, before)) : i16x8.shl(v128.load(at, SECOND), 2);
    const cb = inline.always(weighBytes(rows + 12, redBlue, green, PLANE_WEIGHT_BITS + 3));
    const cr = inline.always(weighBytes(rows + 24, redBlue, green, PLANE_WEIGHT_BITS + 3));
    if (isInterleaved) {
      const pairs = v128.or(cb, i32x4.shl(cr, 16));
      v128.store64_lane(toBlue, i8x16.narrow_i16x8_u(pairs, pairs), 0);
      toBlue += 8;
    } else {
      const both = i16x8.narrow_i32x4_s(cb, cr);
      const levels = i8x16.narrow_i16x8_u(both, both);
      v128.store32_lane(toBlue, levels, 0);
      v128.store32_lane(toRed, levels, 1);
      toBlue += 4;
      toRed += 4;
    }
  }
}

/** Every other word of eight. */
function evenWords(at: usize): v128 {
  return v128.shuffle<u32>(v128.load(at), v128.load(at, 16), 0, 2, 4, 6);
}

/** Twice each even pixel, the one after it, and the one `before` bytes from it: 1 2 1, or 0 2 2 for centred samples. */
function halveSums(at: usize, before: i32): v128 {
  const own = inline.always(evenWords(at));
  const sides = i16x8.add(inline.always(evenWords(at + before)), inline.always(evenWords(at + 4)));
  return i16x8.add(i16x8.add(own, own), sides);
}

function halveFloats(at: usize, before: i32): v128 {
  const own = inline.always(evenWords(at));
  const sides = f32x4.add(inline.always(evenWords(at + before)), inline.always(evenWords(at + 4)));
  return f32x4.mul(f32x4.add(f32x4.add(own, own), sides), f32x4.splat(0.25));
}

/** An odd width's last pixel counts twice. */
function repeatLast(end: usize): void {
  store<u32>(end, load<u32>(end - 4));
  store<u32>(end, load<u32>(end - 4, SECOND), SECOND);
}

/** For any format and any depth, in floats. */
export function storePlanes(
  luma: View,
  blue: View,
  red: View,
  source: View,
  sampling: PlaneSampling,
  rows: AffineRows,
): void {
  const right = luma.x + luma.width;
  const share = f32x4.splat(sampling.shiftY ? 0.5 : 1);
  const before = sampling.isCentered ? 4 : -4;
  for (let y = luma.y; y < luma.y + luma.height; y += 1 + sampling.shiftY) {
    for (let x = luma.x; x < right; x += PIECE) {
      const count = min(PIECE, right - x);
      const margin = min(4 * sampling.shiftX, x);
      const start = FIRST - 4 * margin;
      memory.fill(FIRST - 16, 0, 2 * SECOND);
      for (let row = y; row <= y + sampling.shiftY; row++) {
        const inside = min(row, luma.y + luma.height - 1);
        loadSpan(x - margin, inside, margin + count, SPARE_SPAN, source);
        clampSpan(x, inside, margin + count, SPARE_SPAN, 3);
        colorMatrix(x, inside, margin + count, SPARE_SPAN, changetype<usize>(rows));
        storeLevels(luma.at(x, inside), luma.format, SPARE_SPAN + RED + 4 * margin, count, sampling);
        for (let i = 0; i < 4 * (margin + count); i += 16) {
          const cb = f32x4.mul(v128.load(SPARE_SPAN + i, GREEN), share);
          const cr = f32x4.mul(v128.load(SPARE_SPAN + i, BLUE), share);
          v128.store(start + i, f32x4.add(v128.load(start + i), cb));
          v128.store(start + i, f32x4.add(v128.load(start + i, SECOND), cr), SECOND);
        }
      }
      if (!sampling.shiftX) {
        storeLevels(blue.at(x, y), blue.format, FIRST, count, sampling);
        storeLevels(red.at(x, y), red.format, FIRST + SECOND, count, sampling);
        continue;
      }
      if (margin == 0) {
        store<u32>(FIRST - 4, load<u32>(FIRST));
        store<u32>(FIRST - 4, load<u32>(FIRST, SECOND), SECOND);
      }
      repeatLast(FIRST + 4 * count);
      const sites = (count + 1) >> 1;
      const step = sampling.step;
      for (let i = 0; i < sites; i += 4) {
        const cb = inline.always(halveFloats(FIRST + 8 * i, before));
        const cr = inline.always(halveFloats(FIRST + SECOND + 8 * i, before));
        const to = SPARE_SPAN + 4 * i * step;
        v128.store(to, step == 2 ? v128.shuffle<f32>(cb, cr, 0, 4, 1, 5) : cb);
        v128.store(to + (step == 2 ? 16 : GREEN), step == 2 ? v128.shuffle<f32>(cb, cr, 2, 6, 3, 7) : cr);
      }
      const siteY = y >> sampling.shiftY;
      storeLevels(blue.at((x >> 1) * step, siteY), blue.format, SPARE_SPAN, sites * step, sampling);
      if (step == 1) storeLevels(red.at(x >> 1, siteY), red.format, SPARE_SPAN + GREEN, sites, sampling);
    }
  }
}

/** Rounds floats that are levels already. */
function storeLevels(to: usize, format: i32, from: usize, count: i32, sampling: PlaneSampling): void {
  const top = i16x8.splat(<i16>sampling.top);
  const lowBits = sampling.lowBits;
  for (let end = from + 4 * count; from < end; from += 32) {
    const whole = i16x8.narrow_i32x4_u(roundLevels(v128.load(from)), roundLevels(v128.load(from, 16)));
    const levels = i16x8.min_u(whole, top);
    if (format == U8) v128.store64_lane(to, i8x16.narrow_i16x8_u(levels, levels), 0);
    else v128.store(to, i16x8.shl(levels, lowBits));
    to += format == U8 ? 8 : 16;
  }
}

/** Adding 2^23 leaves a whole number in the low bits. */
function roundLevels(levels: v128): v128 {
  const whole = f32x4.floor(f32x4.add(levels, f32x4.splat(0.5)));
  return v128.and(f32x4.add(whole, f32x4.splat(8388608)), i32x4.splat(0xffff));
}
