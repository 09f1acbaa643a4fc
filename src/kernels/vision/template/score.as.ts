// Scores from products, as in score.wgsl. Here windows have running sums, since float64 has the digits for them.
import { MatchGrid, Moments } from '../../../generated/abi.as';

/** `columns` gets each column's sum and sum of squares. The spectrum's first number is the template's sum. */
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
): void {
  const width = grid.imageSizeX;
  const across = grid.templateSizeX;
  const count = <f64>across * grid.templateSizeY;
  const share = 1 / count;
  const offset = <f64>changetype<Moments>(moments).meanX;
  const ownSpread = <f64>changetype<Moments>(moments).squaresX;
  const isFlat = ownSpread <= flatSpread(count, offset);
  const residue = <f64>load<f32>(spectrum);
  const scale = 1 / (<f64>grid.blockSizeX * grid.blockSizeY);
  memory.fill(columns, 0, 16 * width);
  for (let y = 0; y < grid.templateSizeY - 1; y++) addRow(columns, pixels + 4 * width * y, width, 1);
  for (let y = 0; y < rows; y++, products += productPitch) {
    addRow(columns, pixels + 4 * width * (y + grid.templateSizeY - 1), width, 1);
    let sums = f64x2.splat(0);
    for (let x = 0; x < across - 1; x++) sums = f64x2.add(sums, v128.load(columns + 16 * x));
    for (let x = 0; x <= width - across; x++, result += 4) {
      const whole = f64x2.add(sums, v128.load(columns + 16 * (x + across - 1)));
      sums = f64x2.sub(whole, v128.load(columns + 16 * x));
      const mean = f64x2.extract_lane(whole, 0) * share;
      const spread = f64x2.extract_lane(whole, 1) - f64x2.extract_lane(whole, 0) * mean;
      const product = load<f32>(products + 4 * x) * scale - residue * (mean - offset);
      const score = <f32>product / sqrt<f32>(<f32>(spread * ownSpread));
      const isDefined = !isFlat && spread > inline.always(flatSpread(count, mean)) && abs<f32>(score) < 2;
      store<f32>(result, isDefined ? min<f32>(1, max<f32>(-1, score)) : 0);
    }
    addRow(columns, pixels + 4 * width * y, width, -1);
  }
}

function flatSpread(count: f64, mean: f64): f64 {
  return 1e-12 * (100 + count) * (1 + mean * mean);
}

function addRow(columns: usize, row: usize, width: i32, sign: f64): void {
  const signs = f64x2.splat(sign);
  const ones = f64x2.splat(1);
  for (let end = row + 4 * width; row < end; row += 4, columns += 16) {
    const value = f64x2.promote_low_f32x4(v128.load32_splat(row));
    const terms = f64x2.mul(f64x2.mul(value, signs), v128.shuffle<f64>(ones, value, 0, 2));
    v128.store(columns, f64x2.add(v128.load(columns), terms));
  }
}
