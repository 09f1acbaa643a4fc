// The twin of shapes.wgsl, on four pixels of a row at a time.
import { View } from '../../../cpu/tasks/view.as';
import { CELL_LISTS_WIDTH, MARK_AREA, MARK_BAND, MARK_BOX, SHAPE_CELL } from '../../../generated/abi.as';
import { mix } from '../../../kernel-kit/color/channels.as';
import { ALPHA, BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

/** Only the cells that have marks are touched. */
export function paintMarks(
  x: i32,
  y: i32,
  count: i32,
  span: usize,
  heads: View,
  marks: View,
  firstColumn: i32,
  firstRow: i32,
): void {
  const row = y / SHAPE_CELL - firstRow;
  if (row < heads.y || row >= heads.y + heads.height) return;
  const lastColumn = min((x + count - 1) / SHAPE_CELL - firstColumn, heads.x + heads.width - 1);
  for (let column = max(x / SHAPE_CELL - firstColumn, heads.x); column <= lastColumn; column++) {
    const left = (firstColumn + column) * SHAPE_CELL;
    const start = max(0, x - left);
    const end = min(SHAPE_CELL, x + count - left);
    let mark = <i32>load<f32>(heads.at(column, row));
    while (mark != 0) {
      paintMark(span + 4 * (left + start - x), start, end, y % SHAPE_CELL, marks, mark);
      const next = <i32>load<f32>(vectorAt(marks, mark + 1));
      mark = next == 0 ? 0 : mark + next;
    }
  }
}

function vectorAt(marks: View, index: i32): usize {
  return marks.at(<u32>index % CELL_LISTS_WIDTH, <u32>index / CELL_LISTS_WIDTH);
}

/** On the pixels from `start` up to `end` of a cell's row, which lie at `pixels`. */
function paintMark(pixels: usize, start: i32, end: i32, row: i32, marks: View, mark: i32): void {
  const color = vectorAt(marks, mark);
  const kind = <i32>load<f32>(vectorAt(marks, mark + 1), 4);
  const count = <i32>load<f32>(vectorAt(marks, mark + 1), 8);
  for (let column = start, at = pixels; column < end; column += 4, at += 16) {
    const columns = f32x4.add(f32x4.splat(<f32>column), f32x4(0, 1, 2, 3));
    let coverage = f32x4.splat(1);
    if (kind == MARK_AREA) coverage = areaCoverage(marks, mark + 2, count, columns, row);
    else if (kind == MARK_BAND) coverage = bandCoverage(marks, mark + 2, count, columns, <f32>row);
    else if (kind == MARK_BOX) {
      const outer = boxCoverage(vectorAt(marks, mark + 2), columns, <f32>row);
      coverage = f32x4.sub(outer, boxCoverage(vectorAt(marks, mark + 3), columns, <f32>row));
    }
    const top = f32x4.mul(coverage, v128.load32_splat(color, 12));
    // The last vector may reach into the next cell.
    const isPainted = v128.and(f32x4.gt(top, f32x4.splat(0)), f32x4.lt(columns, f32x4.splat(<f32>end)));
    if (!v128.any_true(isPainted)) continue;
    const bottom = v128.load(at, ALPHA);
    const alpha = addProduct(bottom, top, f32x4.sub(f32x4.splat(1), bottom));
    const share = f32x4.div(top, alpha);
    mixInto(at + RED, v128.load32_splat(color, 0), share, isPainted);
    mixInto(at + GREEN, v128.load32_splat(color, 4), share, isPainted);
    mixInto(at + BLUE, v128.load32_splat(color, 8), share, isPainted);
    v128.store(at, v128.bitselect(alpha, bottom, isPainted), ALPHA);
  }
}

function mixInto(at: usize, value: v128, share: v128, lanes: v128): void {
  v128.store(at, v128.bitselect(mix(v128.load(at), value, share), v128.load(at), lanes));
}

function boxCoverage(box: usize, columns: v128, row: f32): v128 {
  const left = clampUnit(f32x4.sub(v128.load32_splat(box), columns));
  const right = clampUnit(f32x4.sub(v128.load32_splat(box, 8), columns));
  const height = min(max(load<f32>(box, 12), row), row + 1) - min(max(load<f32>(box, 4), row), row + 1);
  return f32x4.mul(f32x4.sub(right, left), f32x4.splat(height));
}

function areaCoverage(marks: View, start: i32, count: i32, columns: v128, row: i32): v128 {
  const one = f32x4.splat(1);
  const rightSides = f32x4.add(columns, one);
  let winding = v128.load32_splat(vectorAt(marks, start + row / 4) + 4 * (row % 4));
  for (let i = 0; i < count; i++) {
    const edge = vectorAt(marks, start + SHAPE_CELL / 4 + i);
    const y0 = load<f32>(edge, 4);
    const y1 = load<f32>(edge, 12);
    const from = min(max(y0, <f32>row), <f32>(row + 1));
    const to = min(max(y1, <f32>row), <f32>(row + 1));
    if (from == to) continue;
    const x0 = load<f32>(edge);
    const run = load<f32>(edge, 8) - x0;
    const xFrom = x0 + run * ((from - y0) / (y1 - y0));
    const xTo = x0 + run * ((to - y0) / (y1 - y0));
    const low = f32x4.sub(rightSides, f32x4.splat(max(xFrom, xTo)));
    const high = f32x4.sub(rightSides, f32x4.splat(min(xFrom, xTo)));
    winding = addProduct(winding, f32x4.splat(to - from), meanOfSaturated(low, high));
  }
  return f32x4.pmin(f32x4.abs(winding), one);
}

function meanOfSaturated(low: v128, high: v128): v128 {
  const one = f32x4.splat(1);
  const innerLow = clampUnit(low);
  const innerHigh = clampUnit(high);
  const middle = f32x4.mul(f32x4.add(innerLow, innerHigh), f32x4.splat(0.5));
  const beyond = f32x4.sub(f32x4.pmax(high, one), f32x4.pmax(low, one));
  const integral = addProduct(beyond, f32x4.sub(innerHigh, innerLow), middle);
  return v128.bitselect(f32x4.div(integral, f32x4.sub(high, low)), innerLow, f32x4.gt(high, low));
}

function bandCoverage(marks: View, start: i32, count: i32, columns: v128, row: f32): v128 {
  let least = f32x4.splat(1e30);
  for (let i = 0; i < count; i++) {
    const segment = vectorAt(marks, start + 1 + i);
    const run = v128.load32_splat(segment, 8);
    const rise = v128.load32_splat(segment, 12);
    const across = f32x4.sub(columns, v128.load32_splat(segment));
    const down = f32x4.splat(row - load<f32>(segment, 4));
    const squaredLength = f32x4.pmax(dot(run, rise, run, rise), f32x4.splat(1e-12));
    const along = clampUnit(f32x4.div(dot(across, down, run, rise), squaredLength));
    const gapX = f32x4.sub(across, f32x4.mul(along, run));
    const gapY = f32x4.sub(down, f32x4.mul(along, rise));
    least = f32x4.pmin(least, dot(gapX, gapY, gapX, gapY));
  }
  const width = load<f32>(vectorAt(marks, start));
  const distance = f32x4.abs(f32x4.sub(f32x4.sqrt(least), v128.load32_splat(vectorAt(marks, start), 4)));
  return clampUnit(f32x4.pmin(f32x4.splat(width), f32x4.sub(f32x4.splat((width + 1) / 2), distance)));
}

function dot(x0: v128, y0: v128, x1: v128, y1: v128): v128 {
  return addProduct(f32x4.mul(x0, x1), y0, y1);
}
