import { View } from '../../../cpu/tasks/view.as';

/** Copies the result's region from the canvas below. */
export function patchCopy(result: View, below: View): void {
  for (let y = result.y; y < result.y + result.height; y++) {
    memory.copy(result.at(result.x, y), below.at(result.x, y), 4 * result.width);
  }
}

/** The rectangle lies within the result's region. */
export function patchClear(result: View, x: i32, y: i32, width: i32, height: i32): void {
  for (let i = 0; i < height; i++) memory.fill(result.at(x, y + i), 0, 4 * width);
}

/** The rectangle lies within the result's region, and starts at `column` and `row` of the patch. */
export function patchDraw(
  result: View,
  x: i32,
  y: i32,
  width: i32,
  height: i32,
  indices: View,
  column: i32,
  row: i32,
  palette: usize,
): void {
  for (let i = 0; i < height; i++) drawRow(result.at(x, y + i), indices.at(column, row + i), width, palette);
}

function drawRow(to: usize, from: usize, count: i32, palette: usize): void {
  const end = from + count;
  for (; from + 4 <= end; from += 4, to += 16) {
    let colors = v128.load32_zero(palette + 4 * <usize>load<u8>(from));
    colors = v128.load32_lane(palette + 4 * <usize>load<u8>(from, 1), colors, 1);
    colors = v128.load32_lane(palette + 4 * <usize>load<u8>(from, 2), colors, 2);
    colors = v128.load32_lane(palette + 4 * <usize>load<u8>(from, 3), colors, 3);
    // Alpha is all ones or all zeros, so its top bit makes the mask.
    v128.store(to, v128.bitselect(colors, v128.load(to), i32x4.shr_s(colors, 31)));
  }
  for (; from < end; from++, to += 4) {
    const color = load<u32>(palette + 4 * <usize>load<u8>(from));
    if (color) store<u32>(to, color);
  }
}
