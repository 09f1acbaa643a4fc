import { TableGrid } from '../../../generated/abi.as';
import { asIntegers, gather, greatestOf, leastOf, mix } from '../../../kernel-kit/color/channels.as';
import { ALPHA, BLUE, GREEN, RED, SPARE_SPAN } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

const ENTRY_BYTES = 16;

/** Where four values of a channel lie on its axis. NaN lies at the start. */
function placeIn(grid: TableGrid, values: v128, channel: i32): v128 {
  const low = channel == 0 ? grid.lowX : channel == 1 ? grid.lowY : grid.lowZ;
  const scale = channel == 0 ? grid.scaleX : channel == 1 ? grid.scaleY : grid.scaleZ;
  const place = f32x4.mul(f32x4.sub(values, f32x4.splat(low)), f32x4.splat(scale));
  return f32x4.pmin(f32x4.pmax(f32x4.splat(0), place), f32x4.splat(<f32>grid.last));
}

/** The entries at or before those places. */
function indexIn(grid: TableGrid, places: v128): v128 {
  return f32x4.pmin(f32x4.floor(places), f32x4.splat(<f32>grid.last - 1));
}

/** A part that the table lacks has the address 0. */
export function lookUp(
  _x: i32,
  _y: i32,
  count: i32,
  span: usize,
  segments: usize,
  curves: TableGrid,
  corners: usize,
  cube: TableGrid,
  amounts: usize,
): void {
  // It keeps the colours as they were, and its alpha plane is room for the cube's arithmetic.
  const spare = SPARE_SPAN;
  if (load<f32>(amounts) * load<f32>(amounts, 4) * load<f32>(amounts, 8) != 1) memory.copy(spare, span, ALPHA);
  if (segments) throughCurves(span, count, segments, curves);
  if (corners) throughCube(span, count, corners, cube, spare + ALPHA);
  for (let channel = 0; channel < 3; channel++) {
    const plane = channel * (GREEN - RED);
    const amount = load<f32>(amounts + 4 * channel);
    if (amount == 0) memory.copy(span + plane, spare + plane, count * 4);
    else if (amount != 1) {
      for (let offset = plane; offset < plane + count * 4; offset += 16) {
        v128.store(span + offset, mix(v128.load(spare + offset), v128.load(span + offset), f32x4.splat(amount)));
      }
    }
  }
}

function throughCurves(span: usize, count: i32, segments: usize, grid: TableGrid): void {
  for (let channel = 0; channel < 3; channel++) {
    const plane = span + channel * (GREEN - RED);
    const starts = segments + 8 * channel * <i32>grid.last;
    for (let at = plane; at < plane + count * 4; at += 16) {
      const place = inline.always(placeIn(grid, v128.load(at), channel));
      const index = inline.always(indexIn(grid, place));
      const words = i32x4.shl(asIntegers(index), 1);
      v128.store(at, mix(gather(starts, words), gather(starts + 4, words), f32x4.sub(place, index)));
    }
  }
}

/** Finds four pixels' corners and weights at once, as lut.wgsl does, and then sums each pixel's as one vector. */
function throughCube(span: usize, count: i32, entries: usize, grid: TableGrid, corners: usize): void {
  const size = <f32>grid.last + 1;
  const one = f32x4.splat(1);
  const greenStride = f32x4.splat(size);
  const blueStride = f32x4.splat(size * size);
  const diagonal = f32x4.splat(1 + size + size * size);
  for (let at = span; at < span + count * 4; at += 16) {
    const redPlace = inline.always(placeIn(grid, v128.load(at, RED), 0));
    const greenPlace = inline.always(placeIn(grid, v128.load(at, GREEN), 1));
    const bluePlace = inline.always(placeIn(grid, v128.load(at, BLUE), 2));
    const redIndex = inline.always(indexIn(grid, redPlace));
    const greenIndex = inline.always(indexIn(grid, greenPlace));
    const blueIndex = inline.always(indexIn(grid, bluePlace));
    const red = f32x4.sub(redPlace, redIndex);
    const green = f32x4.sub(greenPlace, greenIndex);
    const blue = f32x4.sub(bluePlace, blueIndex);
    const greatest = greatestOf(red, green, blue);
    const least = leastOf(red, green, blue);
    const middle = f32x4.pmax(f32x4.pmin(red, green), f32x4.pmin(f32x4.pmax(red, green), blue));

    const darkest = addProduct(addProduct(redIndex, greenIndex, greenStride), blueIndex, blueStride);
    const lightest = f32x4.add(darkest, diagonal);
    const firstStep = v128.bitselect(
      one,
      v128.bitselect(greenStride, blueStride, f32x4.eq(green, greatest)),
      f32x4.eq(red, greatest),
    );
    const lastStep = v128.bitselect(
      one,
      v128.bitselect(greenStride, blueStride, f32x4.eq(green, least)),
      f32x4.eq(red, least),
    );
    storeCorner(corners, 0, darkest, f32x4.sub(one, greatest));
    storeCorner(corners, 1, f32x4.add(darkest, firstStep), f32x4.sub(greatest, middle));
    storeCorner(corners, 2, f32x4.sub(lightest, lastStep), f32x4.sub(middle, least));
    storeCorner(corners, 3, lightest, least);

    for (let lane = 0; lane < 16; lane += 4) {
      const pixel = corners + lane;
      const darker = f32x4.add(weightedCorner(entries, pixel, 0), weightedCorner(entries, pixel, 1));
      const color = f32x4.add(darker, f32x4.add(weightedCorner(entries, pixel, 2), weightedCorner(entries, pixel, 3)));
      v128.store32_lane(at + lane, color, 0, RED);
      v128.store32_lane(at + lane, color, 1, GREEN);
      v128.store32_lane(at + lane, color, 2, BLUE);
    }
  }
}

function storeCorner(corners: usize, corner: i32, indices: v128, weights: v128): void {
  v128.store(corners + 32 * corner, asIntegers(indices));
  v128.store(corners + 32 * corner, weights, 16);
}

function weightedCorner(entries: usize, pixel: usize, corner: i32): v128 {
  const at = pixel + 32 * corner;
  return f32x4.mul(v128.load(entries + ENTRY_BYTES * load<i32>(at)), v128.load32_splat(at, 16));
}
