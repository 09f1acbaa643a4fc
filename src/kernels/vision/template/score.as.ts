// Scores from products, as in score.wgsl. Here windows have running sums, since float64 has the digits for them.
import { MatchGrid, Moments } from '../../../generated/abi.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

/** `columns` has room for two float64 for each column, and `windows` for two floats. */
export function scoreBand(
  result: usize,
  products: usize,
  productPitch: i32,
  pixels: usize,
  rows: i32,
  spectrum: usize,
  grid: MatchGrid,
  moments: usize,
  columns: usize,
  windows: usize,
): void {
  const width = grid.imageSizeX;
  const places = width - grid.templateSizeX + 1;
  const count = <f64>grid.templateSizeX * grid.templateSizeY;
  const flatness = f32x4.splat(<f32>(1e-12 * (100 + count)));
  const ownMean = f32x4.splat(changetype<Moments>(moments).meanX);
  const ownSpread = f32x4.splat(changetype<Moments>(moments).squaresX);
  const isUsable = isUneven(ownMean, ownSpread, flatness);
  const residue = v128.load32_splat(spectrum);
  const scale = f32x4.splat(1 / (<f32>grid.blockSizeX * <f32>grid.blockSizeY));
  memory.fill(columns, 0, 16 * (width + 1));
  for (let y = 0; y < grid.templateSizeY - 1; y++) addRow(columns, pixels + 4 * width * y, width, 1);
  for (let y = 0; y < rows; y++, products += productPitch, result += 4 * places) {
    addRow(columns, pixels + 4 * width * (y + grid.templateSizeY - 1), width, 1);
    slideWindow(windows, columns, places, grid.templateSizeX, 1 / count);
    addRow(columns, pixels + 4 * width * y, width, -1);
    for (let at = 0; at < 4 * places; at += 16) {
      const left = v128.load(windows + 2 * at);
      const right = v128.load(windows + 2 * at, 16);
      const mean = v128.shuffle<f32>(left, right, 0, 2, 4, 6);
      const spread = v128.shuffle<f32>(left, right, 1, 3, 5, 7);
      const product = addProduct(f32x4.mul(v128.load(products + at), scale), residue, f32x4.sub(ownMean, mean));
      const ratio = f32x4.div(product, f32x4.sqrt(f32x4.mul(spread, ownSpread)));
      const isSane = v128.and(isUsable, f32x4.lt(f32x4.abs(ratio), f32x4.splat(2)));
      const score = f32x4.pmin(f32x4.pmax(ratio, f32x4.splat(-1)), f32x4.splat(1));
      v128.store(result + at, v128.and(score, v128.and(isSane, inline.always(isUneven(mean, spread, flatness)))));
    }
  }
}

function isUneven(mean: v128, spread: v128, flatness: v128): v128 {
  return f32x4.gt(spread, addProduct(flatness, flatness, f32x4.mul(mean, mean)));
}

/** To each column's sum and sum of squares. */
function addRow(columns: usize, row: usize, width: i32, sign: f64): void {
  const signs = f64x2.splat(sign);
  for (let end = row + 4 * width; row < end; row += 8, columns += 32) {
    const values = f64x2.promote_low_f32x4(v128.load64_zero(row));
    const signed = f64x2.mul(values, signs);
    const squares = f64x2.mul(signed, values);
    v128.store(columns, f64x2.add(v128.load(columns), v128.shuffle<f64>(signed, squares, 0, 2)));
    v128.store(columns, f64x2.add(v128.load(columns, 16), v128.shuffle<f64>(signed, squares, 1, 3)), 16);
  }
}

/** Gives each window's mean and spread. */
function slideWindow(windows: usize, columns: usize, places: i32, side: i32, share: f64): void {
  let sums = f64x2.splat(0);
  for (let x = 0; x < side - 1; x++) sums = f64x2.add(sums, v128.load(columns + 16 * x));
  for (let end = windows + 8 * places; windows < end; windows += 8, columns += 16) {
    const entering = v128.load(columns + 16 * (side - 1));
    const whole = f64x2.add(sums, entering);
    sums = f64x2.add(sums, f64x2.sub(entering, v128.load(columns)));
    const mean = f64x2.extract_lane(whole, 0) * share;
    store<f32>(windows, <f32>mean);
    store<f32>(windows, <f32>(f64x2.extract_lane(whole, 1) - f64x2.extract_lane(whole, 0) * mean), 4);
  }
}
