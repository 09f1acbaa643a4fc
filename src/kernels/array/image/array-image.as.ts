import { F32, View } from '../../../cpu/tasks/view.as';
import { FLOAT, SIGNED } from '../../../kernel-kit/array/elements.as';
import { levelsOf, lumaLevel } from '../../../kernel-kit/color/levels.as';
import { loadRow, PIXEL, storeRow } from '../../../kernel-kit/image/rows.as';
import { withAlphaOf } from '../../../kernel-kit/math/vectors.as';

// Numbered as in array-image.ts, after red, green, blue and alpha.
const LUMA = 4;
const RGBA = 5;
const PACKED = 6;

/** Pixels with no padding between rows, seen as one long row. */
function viewOfRun(pixels: usize, format: i32): View {
  const view = changetype<View>(memory.data(offsetof<View>(), 16));
  view.data = pixels;
  view.format = format;
  return view;
}

export function pixelsToElements(
  result: usize,
  pixels: usize,
  count: i32,
  format: i32,
  channels: i32,
  row: usize,
): void {
  if (channels == PACKED) {
    memory.copy(result, pixels, 4 * count);
    return;
  }
  const values = channels == RGBA ? result : row;
  loadRow(viewOfRun(pixels, format), 0, 0, count, values);
  if (format != F32) {
    for (let at = values; at < values + count * PIXEL; at += PIXEL) v128.store(at, levelsOf(v128.load(at), format));
  }
  if (channels == RGBA) return;
  for (let i = 0, at = values; i < count; i++, at += PIXEL) {
    store<u32>(result + 4 * i, channels == LUMA ? lumaAt(at, format) : load<u32>(at + 4 * channels));
  }
}

function lumaAt(at: usize, format: i32): u32 {
  if (format != F32) return lumaLevel(load<u32>(at), load<u32>(at, 4), load<u32>(at, 8));
  return reinterpret<u32>(<f32>0.299 * load<f32>(at) + <f32>0.587 * load<f32>(at, 4) + <f32>0.114 * load<f32>(at, 8));
}

/** There may be fewer elements than the pixels need. */
export function elementsToPixels(
  pixels: usize,
  elements: usize,
  elementCount: i32,
  type: i32,
  perLevel: f32,
  count: i32,
  format: i32,
  channels: i32,
  row: usize,
): void {
  const end = elements + 4 * elementCount;
  if (channels == PACKED) {
    memory.fill(pixels, 0, 4 * count);
    memory.copy(pixels, elements, 4 * elementCount);
    return;
  }
  // All that is missing is read from here.
  v128.store(end, i32x4.splat(0));
  for (let i = 0; i < count; i++) {
    const words =
      channels == RGBA ? v128.load(min(elements + 16 * i, end)) : v128.load32_splat(min(elements + 4 * i, end));
    const levels = type == SIGNED ? f32x4.convert_i32x4_s(words) : f32x4.convert_i32x4_u(words);
    const color = type == FLOAT ? words : f32x4.mul(levels, f32x4.splat(perLevel));
    v128.store(row + i * PIXEL, channels == RGBA ? color : withAlphaOf(color, f32x4.splat(1)));
  }
  storeRow(viewOfRun(pixels, format), 0, 0, count, row);
}
