import { View } from '../../../cpu/tasks/view.as';
import {
  ELEMENT_F32,
  ELEMENT_I32,
  ElementType,
  F32,
  Format,
  PART_LUMA,
  PART_PACKED,
  PART_RGBA,
  PixelPart,
  ViewHeader,
} from '../../../generated/abi.as';
import { levelsOf, lumaLevel } from '../../../kernel-kit/color/levels.as';
import { loadRow, PIXEL, storeRow } from '../../../kernel-kit/image/rows.as';
import { withAlphaOf } from '../../../kernel-kit/math/vectors.as';

/** Pixels with no padding between rows, seen as one long row. */
function viewOfRun(pixels: usize, format: i32): View {
  const view = changetype<View>(memory.data(ViewHeader.BYTES, 16));
  view.data = pixels;
  view.format = format;
  view.channels = 4;
  return view;
}

export function pixelsToElements(
  result: usize,
  pixels: usize,
  count: i32,
  format: Format,
  part: PixelPart,
  row: usize,
): void {
  if (part == PART_PACKED) {
    memory.copy(result, pixels, 4 * count);
    return;
  }
  const values = part == PART_RGBA ? result : row;
  loadRow(viewOfRun(pixels, format), 0, 0, count, values);
  if (format != F32) {
    for (let at = values; at < values + count * PIXEL; at += PIXEL) v128.store(at, levelsOf(v128.load(at), format));
  }
  if (part == PART_RGBA) return;
  for (let i = 0, at = values; i < count; i++, at += PIXEL) {
    store<u32>(result + 4 * i, part == PART_LUMA ? lumaAt(at, format) : load<u32>(at + 4 * part));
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
  type: ElementType,
  perLevel: f32,
  count: i32,
  format: Format,
  part: PixelPart,
  row: usize,
): void {
  const end = elements + 4 * elementCount;
  if (part == PART_PACKED) {
    memory.fill(pixels, 0, 4 * count);
    memory.copy(pixels, elements, 4 * elementCount);
    return;
  }
  // All that is missing is read from here.
  v128.store(end, i32x4.splat(0));
  for (let i = 0; i < count; i++) {
    const words =
      part == PART_RGBA ? v128.load(min(elements + 16 * i, end)) : v128.load32_splat(min(elements + 4 * i, end));
    const levels = type == ELEMENT_I32 ? f32x4.convert_i32x4_s(words) : f32x4.convert_i32x4_u(words);
    const color = type == ELEMENT_F32 ? words : f32x4.mul(levels, f32x4.splat(perLevel));
    v128.store(row + i * PIXEL, part == PART_RGBA ? color : withAlphaOf(color, f32x4.splat(1)));
  }
  storeRow(viewOfRun(pixels, format), 0, 0, count, row);
}
