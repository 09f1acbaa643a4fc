import { foldIndex, View } from '../../../cpu/tasks/view.as';
import { CLAHE_BINS, ClaheGrid, Format, MIRROR, U8 } from '../../../generated/abi.as';
import { asIntegers, columnsFrom, gather, mix } from '../../../kernel-kit/color/channels.as';
import { levelsOf, lumaLevel } from '../../../kernel-kit/color/levels.as';
import { lumaOf } from '../../../kernel-kit/color/luma.as';
import { convertBytes } from '../../../kernel-kit/image/layouts.as';
import { loadRow, PIXEL } from '../../../kernel-kit/image/rows.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

/** Counts the view's pixels, in their own tiles and wherever the mirror shows them. `spare` has 20 bytes a column. */
export function claheCount(counts: usize, source: View, grid: ClaheGrid, spare: usize): void {
  for (let y = source.y; y < source.y + source.height; y++) countRow(counts, source, grid, y, y, spare);
  for (let y = grid.imageSizeY; y < grid.down * grid.tileSizeY; y++) {
    const shown = foldIndex(y, grid.imageSizeY, MIRROR);
    if (shown >= source.y && shown < source.y + source.height) countRow(counts, source, grid, y, shown, spare);
  }
}

function countRow(counts: usize, source: View, grid: ClaheGrid, y: i32, shown: i32, bins: usize): void {
  const pixels = source.at(source.x, shown);
  if (source.format != U8) findDeepBins(source, shown, bins);
  else if (source.channels == 4) findByteBins(pixels, source.width, bins);
  else {
    convertBytes(bins, 4, pixels, source.channels, source.width);
    findByteBins(bins, source.width, bins);
  }
  const tiles = counts + 4 * CLAHE_BINS * grid.across * (y / grid.tileSizeY);
  const right = source.x + source.width;
  for (let x = source.x; x < right; ) {
    const tile = x / grid.tileSizeX;
    const end = min(right, (tile + 1) * grid.tileSizeX);
    countBins(tiles + 4 * CLAHE_BINS * tile, bins + 4 * (x - source.x), end - x);
    x = end;
  }
  for (let x = grid.imageSizeX; x < grid.across * grid.tileSizeX; x++) {
    const column = foldIndex(x, grid.imageSizeX, MIRROR) - source.x;
    if (column >= 0 && column < source.width)
      countBins(tiles + 4 * CLAHE_BINS * (x / grid.tileSizeX), bins + 4 * column, 1);
  }
}

/** A transparent pixel's bin is negative. */
function countBins(counts: usize, bins: usize, count: i32): void {
  for (let at = bins; at < bins + 4 * count; at += 4) {
    const bin = load<i32>(at);
    if (bin >= 0) store<u32>(counts + 4 * bin, load<u32>(counts + 4 * bin) + 1);
  }
}

function findByteBins(pixels: usize, count: i32, bins: usize): void {
  for (let offset = 0; offset < 4 * count; offset += 16) {
    const words = v128.load(pixels + offset);
    const redBlue = i32x4.dot_i16x8_s(v128.and(words, i16x8.splat(255)), i32x4.splat(299 | (114 << 16)));
    const thousandths = i32x4.add(redBlue, i32x4.dot_i16x8_s(i16x8.shr_u(words, 8), i32x4.splat(587)));
    const luma = nearestBin(f32x4.mul(f32x4.convert_i32x4_s(thousandths), f32x4.splat(0.001)));
    v128.store(bins + offset, v128.or(asIntegers(luma), i32x4.eq(i32x4.shr_u(words, 24), i32x4.splat(0))));
  }
}

/** The lumas of bytes are whole thousandths, so half of one covers the rounding of floats. */
function nearestBin(luma: v128): v128 {
  return f32x4.floor(f32x4.add(luma, f32x4.splat(0.5005)));
}

function findDeepBins(source: View, y: i32, bins: usize): void {
  const row = bins + 4 * source.width;
  loadRow(source, source.x, y, source.width, row);
  for (let x = 0; x < source.width; x++) {
    const levels = levelsOf(v128.load(row + x * PIXEL), source.format);
    const luma = lumaLevel(i32x4.extract_lane(levels, 0), i32x4.extract_lane(levels, 1), i32x4.extract_lane(levels, 2));
    store<i32>(bins + 4 * x, load<f32>(row + x * PIXEL, 12) > 0 ? (luma + 128) / 257 : -1);
  }
}

/** See `tileMaps` in clahe.ts for the layout. It overwrites the counts. */
export function claheMaps(maps: usize, counts: usize, across: i32, down: i32, levels: i32, clip: f64): void {
  for (let tile = 0; tile < across * down; tile++) turnIntoMap(counts + 4 * CLAHE_BINS * tile, levels - 1, clip);
  for (let tile = 0; tile < across * down; tile++) {
    for (let corner = 0; corner < 4; corner++) {
      const neighbour =
        min(tile / across + corner / 2, down - 1) * across + min((tile % across) + (corner % 2), across - 1);
      for (let bin = 0; bin < CLAHE_BINS; bin++) {
        const level = load<u32>(counts + 4 * (CLAHE_BINS * neighbour + bin));
        const index = 4 * (CLAHE_BINS * tile + bin) + corner;
        if (levels == CLAHE_BINS) store<u8>(maps + index, level);
        else store<u16>(maps + 2 * index, level);
      }
    }
  }
}

function turnIntoMap(counts: usize, top: u64, clip: f64): void {
  let area: u64 = 0;
  for (let bin = 0; bin < CLAHE_BINS; bin++) area += load<u32>(counts + 4 * bin);
  const share = (clip * <f64>area) / CLAHE_BINS;
  const limit = max<u64>(<u64>share, 1);
  let excess = area;
  for (let bin = 0; bin < CLAHE_BINS; bin++) excess -= min<u64>(load<u32>(counts + 4 * bin), limit);
  const remainder = excess % CLAHE_BINS;
  const spacing = CLAHE_BINS / max<u64>(remainder, 1);
  let kept: u64 = 0;
  for (let bin: u64 = 0; bin < <u64>CLAHE_BINS; bin++) {
    const at = counts + 4 * <usize>bin;
    kept += min<u64>(load<u32>(at), limit);
    const seen = kept + (bin + 1) * (excess / CLAHE_BINS) + min(remainder, bin / spacing + 1);
    // A tile with nothing to count changes nothing.
    const level = area == 0 ? (bin * top) / (CLAHE_BINS - 1) : (2 * top * seen + area) / (2 * area);
    store<u32>(at, <u32>level);
  }
}

export function claheBlend(
  x: i32,
  y: i32,
  count: i32,
  span: usize,
  maps: usize,
  format: Format,
  across: i32,
  down: i32,
  tilesPerColumn: f32,
  tilesPerRow: f32,
): void {
  const placeDown = min<f32>(max<f32>(<f32>y * tilesPerRow - 0.5, 0), <f32>down - 1);
  const lowerShare = f32x4.splat(placeDown - floor(placeDown));
  const rowStart = f32x4.splat(floor(placeDown) * <f32>across * <f32>CLAHE_BINS);
  const lastTile = f32x4.splat(<f32>across - 1);
  for (let i = 0; i < count; i += 4) {
    const unbounded = addProduct(
      f32x4.splat(-0.5),
      f32x4.convert_i32x4_s(columnsFrom(x + i)),
      f32x4.splat(tilesPerColumn),
    );
    const place = f32x4.pmin(f32x4.pmax(f32x4.splat(0), unbounded), lastTile);
    const rightShare = f32x4.sub(place, f32x4.floor(place));
    const start = addProduct(rowStart, f32x4.floor(place), f32x4.splat(<f32>CLAHE_BINS));

    const at = span + 4 * i;
    // The lanes past the span's end hold junk, which the clamp keeps inside the maps.
    const luma = f32x4.mul(
      clampUnit(lumaOf(v128.load(at, RED), v128.load(at, GREEN), v128.load(at, BLUE))),
      f32x4.splat(<f32>CLAHE_BINS - 1),
    );
    const levels =
      format == U8
        ? byteShift(maps, start, luma, rightShare, lowerShare)
        : deepShift(maps, start, luma, rightShare, lowerShare);
    const shift = f32x4.mul(levels, f32x4.splat(1.0 / 255));
    v128.store(at, f32x4.add(v128.load(at, RED), shift), RED);
    v128.store(at, f32x4.add(v128.load(at, GREEN), shift), GREEN);
    v128.store(at, f32x4.add(v128.load(at, BLUE), shift), BLUE);
  }
}

function byteShift(maps: usize, start: v128, luma: v128, rightShare: v128, lowerShare: v128): v128 {
  const bin = nearestBin(luma);
  const corners = gather(maps, asIntegers(f32x4.add(start, bin)));
  const left = v128.and(corners, i16x8.splat(255));
  const right = i16x8.shr_u(corners, 8);
  return f32x4.sub(mix(mixHalves(left, lowerShare), mixHalves(right, lowerShare), rightShare), bin);
}

function deepShift(maps: usize, start: v128, luma: v128, rightShare: v128, lowerShare: v128): v128 {
  const bin = f32x4.pmin(f32x4.floor(luma), f32x4.splat(<f32>CLAHE_BINS - 2));
  const words = i32x4.shl(asIntegers(f32x4.add(start, bin)), 1);
  const below = deepLevel(maps, words, rightShare, lowerShare);
  const mapped = mix(below, deepLevel(maps + 8, words, rightShare, lowerShare), f32x4.sub(luma, bin));
  return f32x4.sub(f32x4.mul(mapped, f32x4.splat(1.0 / 257)), luma);
}

function deepLevel(maps: usize, words: v128, rightShare: v128, lowerShare: v128): v128 {
  return mix(mixHalves(gather(maps, words), rightShare), mixHalves(gather(maps + 4, words), rightShare), lowerShare);
}

/** From the low 16 bits of each lane towards the high 16. */
function mixHalves(pairs: v128, share: v128): v128 {
  const low = f32x4.convert_i32x4_s(v128.and(pairs, i32x4.splat(0xffff)));
  return mix(low, f32x4.convert_i32x4_s(i32x4.shr_u(pairs, 16)), share);
}
