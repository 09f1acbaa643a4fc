// From planes to colours. Chroma is interpolated in 16-bit lanes, to sixteenths of a level, which holds 12 bits exactly.
import { View } from '../../../cpu/tasks/view.as';
import { AffineRows, PlaneSampling, SPAN_PIXELS, U8 } from '../../../generated/abi.as';
import { BLUE, GREEN, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { colorMatrix } from '../../color/matrix/color-matrix.as';

// Rows of lanes, with room on both sides.
const CB = SPARE_SPAN + 64;
const CR = CB + 4096;
const BLENDED = CR + 4096;

/** The span holds the luma. */
export function loadPlanes(
  x: i32,
  y: i32,
  count: i32,
  span: usize,
  blue: View,
  red: View,
  sampling: PlaneSampling,
  rows: AffineRows,
): void {
  interpolate(CB, blue, 0, x, y, count, sampling);
  interpolate(CR, red, sampling.step - 1, x, y, count, sampling);
  for (let i = 0; i < count; i += 4) {
    v128.store(span + 4 * i, f32x4.convert_i32x4_s(v128.load16x4_u(CB + 2 * i)), GREEN);
    v128.store(span + 4 * i, f32x4.convert_i32x4_s(v128.load16x4_u(CR + 2 * i)), BLUE);
  }
  colorMatrix(x, y, count, span, changetype<usize>(rows));
}

/**
 * From 8-bit YCbCr to RGBA bytes, in 64ths of a level, which errs by less than a twentieth of one. Each row may run 16
 * bytes over, into the next one or the view's margin, which are both written later.
 */
export function loadPlanesBytes(
  result: View,
  source: View,
  blue: View,
  red: View,
  sampling: PlaneSampling,
  rows: AffineRows,
): void {
  // The products drop 15 bits. Luma is multiplied as 128ths of a level, and chroma as 256ths from neutral.
  const CHROMA_SCALE: f32 = 255 * 16 * 8192;
  const lumaWeight = splatWhole(rows.firstX * 16384);
  const redByCr = splatWhole(rows.firstZ * CHROMA_SCALE);
  const greenByCb = splatWhole(rows.secondY * CHROMA_SCALE);
  const greenByCr = splatWhole(rows.secondZ * CHROMA_SCALE);
  const blueByCb = splatWhole(rows.thirdY * CHROMA_SCALE);
  const offset = splatWhole(64 * (255 * (rows.firstW + rows.firstZ * 16 * 128) + 0.5));
  const neutral = splatWhole(-32768);
  const opaque = splatWhole(255);
  for (let y = result.y; y < result.y + result.height; y++) {
    for (let x = result.x; x < result.x + result.width; x += SPAN_PIXELS) {
      const count = min(SPAN_PIXELS, result.x + result.width - x);
      interpolate(CB, blue, 0, x, y, count, sampling);
      interpolate(CR, red, sampling.step - 1, x, y, count, sampling);
      let from = source.at(x, y);
      let to = result.at(x, y);
      for (let at = CB, end = CB + 2 * count; at < end; at += 16, from += 8, to += 32) {
        const luma = i16x8.add(i16x8.q15mulr_sat_s(i16x8.shl(v128.load8x8_u(from), 7), lumaWeight), offset);
        const cb = v128.xor(i16x8.shl(v128.load(at), 4), neutral);
        const cr = v128.xor(i16x8.shl(v128.load(at, 4096), 4), neutral);
        const greenPart = i16x8.add(i16x8.q15mulr_sat_s(cb, greenByCb), i16x8.q15mulr_sat_s(cr, greenByCr));
        const reds = i16x8.shr_s(i16x8.add_sat_s(luma, i16x8.q15mulr_sat_s(cr, redByCr)), 6);
        const greens = i16x8.shr_s(i16x8.add_sat_s(luma, greenPart), 6);
        const blues = i16x8.shr_s(i16x8.add_sat_s(luma, i16x8.q15mulr_sat_s(cb, blueByCb)), 6);
        const redBlue = i8x16.narrow_i16x8_u(reds, blues);
        const greenAlpha = i8x16.narrow_i16x8_u(greens, opaque);
        const redGreen = v128.shuffle<u8>(redBlue, greenAlpha, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        // biome-ignore format: one shuffle
        const blueAlpha = v128.shuffle<u8>(redBlue, greenAlpha, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        inline.always(storeInTurn(to, redGreen, blueAlpha));
      }
    }
  }
}

function splatWhole(value: f32): v128 {
  return i16x8.splat(<i16>(<i32>nearest(value)));
}

function storeInTurn(to: usize, even: v128, odd: v128): void {
  v128.store(to, v128.shuffle<u16>(even, odd, 0, 8, 1, 9, 2, 10, 3, 11));
  v128.store(to, v128.shuffle<u16>(even, odd, 4, 12, 5, 13, 6, 14, 7, 15), 16);
}

/** One chroma value for each of `count` pixels. `member` is 1 for the second of the samples that share a plane. */
function interpolate(to: usize, plane: View, member: i32, x: i32, y: i32, count: i32, sampling: PlaneSampling): void {
  // Where rows are halved, the nearer row of samples has three times the weight of the other.
  const near = y >> sampling.shiftY;
  const far = sampling.shiftY ? min(max(near + 2 * (y & 1) - 1, 0), sampling.lastY) : y;
  if (!sampling.shiftX) {
    blendRows(to, plane.at(x, near), plane.at(x, far), count, plane.format, member, sampling);
    for (let at = to; at < to + 2 * count; at += 16) v128.store(at, i16x8.shl(v128.load(at), 2));
    return;
  }
  const first = x >> 1;
  const last = (x + count - 1) >> 1;
  const left = max(first - 1, 0);
  const right = min(last + 1, sampling.lastX);
  const column = left * sampling.step;
  const start = BLENDED + 2 * (left - first);
  blendRows(start, plane.at(column, near), plane.at(column, far), right + 1 - left, plane.format, member, sampling);
  const end = BLENDED + 2 * (last + 1 - first);
  if (left == first) store<u16>(BLENDED - 2, load<u16>(BLENDED));
  if (right == last) store<u16>(end, load<u16>(end - 2));

  to -= 2 * (x & 1);
  if (sampling.isCentered) {
    for (let at = BLENDED; at < end; at += 16, to += 32) {
      const own = v128.load(at);
      const thrice = i16x8.add(own, i16x8.add(own, own));
      inline.always(storeInTurn(to, i16x8.add(thrice, v128.load(at - 2)), i16x8.add(thrice, v128.load(at, 2))));
    }
  } else {
    for (let at = BLENDED; at < end; at += 16, to += 32) {
      const own = v128.load(at);
      inline.always(storeInTurn(to, i16x8.shl(own, 2), i16x8.shl(i16x8.add(own, v128.load(at, 2)), 1)));
    }
  }
}

/** Three parts of the `near` row to one of the `far`, in quarters of a level. */
function blendRows(
  to: usize,
  near: usize,
  far: usize,
  count: i32,
  format: i32,
  member: i32,
  sampling: PlaneSampling,
): void {
  const end = to + 2 * count;
  if (format == U8 && sampling.step == 1) {
    for (; to < end; to += 16, near += 8, far += 8) v128.store(to, blend(v128.load8x8_u(near), v128.load8x8_u(far)));
  } else if (format == U8) {
    const lowBytes = splatWhole(255);
    for (near += member, far += member; to < end; to += 16, near += 16, far += 16) {
      v128.store(to, blend(v128.and(v128.load(near), lowBytes), v128.and(v128.load(far), lowBytes)));
    }
  } else {
    const top = i16x8.splat(<i16>sampling.top);
    const lowBits = sampling.lowBits;
    const step = sampling.step;
    for (near += 2 * member, far += 2 * member; to < end; to += 16, near += 16 * step, far += 16 * step) {
      const nearLevels = i16x8.min_u(i16x8.shr_u(inline.always(loadWords(near, step)), lowBits), top);
      const farLevels = i16x8.min_u(i16x8.shr_u(inline.always(loadWords(far, step)), lowBits), top);
      v128.store(to, blend(nearLevels, farLevels));
    }
  }
}

function blend(near: v128, far: v128): v128 {
  return i16x8.add(i16x8.add(near, near), i16x8.add(near, far));
}

/** Eight samples of 16 bits, which lie `step` apart. */
function loadWords(from: usize, step: i32): v128 {
  if (step == 1) return v128.load(from);
  return v128.shuffle<u16>(v128.load(from), v128.load(from, 16), 0, 2, 4, 6, 8, 10, 12, 14);
}
