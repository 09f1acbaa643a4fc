import { addProduct, toWhole } from '../../../kernel-kit/math/vectors.as';

/** Draws `height` rows of u8 pixels, with no padding, from the counts of the one row of tiles that they lie in. */
export function heatMap(
  result: usize,
  width: i32,
  height: i32,
  counts: usize,
  tileSize: i32,
  largest: f32,
  stops: usize,
  stopCount: i32,
): void {
  const lastStop = stopCount - 1;
  for (let x = 0; x < width; x++) {
    const count = load<u32>(counts + 4 * (x / tileSize));
    const heat = (<f32>count / max<f32>(largest, 1)) * <f32>lastStop;
    const stop = min(<i32>heat, lastStop - 1);
    const cooler = v128.load(stops + 16 * stop);
    const color = addProduct(
      cooler,
      f32x4.sub(v128.load(stops + 16 * stop, 16), cooler),
      f32x4.splat(heat - <f32>stop),
    );
    const levels = i16x8.narrow_i32x4_s(toWhole(color, f32x4.splat(255)), i32x4.splat(0));
    store<u32>(result + 4 * x, i32x4.extract_lane(i8x16.narrow_i16x8_u(levels, levels), 0) | 0xff000000);
  }
  for (let y = 1; y < height; y++) memory.copy(result + 4 * width * y, result, 4 * width);
}
