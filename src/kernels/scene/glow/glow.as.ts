import { exp2 } from '../../../kernel-kit/math/power.as';
import { addProduct, toWhole } from '../../../kernel-kit/math/vectors.as';

// Where glow.wgsl gathers, this scatters: each particle adds the product of its weights across and down to a strip.

/** The `Glow` of glow.ts, with each member padded to four floats. These are offsets. */
const BACKGROUND = 0;
const HALO = 16;
const CORE = 32;
const SIZE = 48;
const FALLOFF = 64;
const REACH = 80;
const INTENSITY = 96;
const X = 0;
const Y = 4;

/**
 * Draws `height` rows of u8 pixels, with no padding, from row `top` down. `sums` and `batchSums` have a float for each
 * pixel of rows padded to four; `across` has one such row, and `down` one column.
 */
export function drawGlow(
  result: usize,
  top: i32,
  height: i32,
  positions: usize,
  count: i32,
  glow: usize,
  batch: i32,
  sums: usize,
  batchSums: usize,
  across: usize,
  down: usize,
): void {
  const width = <i32>load<f32>(glow, SIZE + X);
  const pitch = 4 * ((width + 3) & ~3);
  memory.fill(sums, 0, pitch * height);
  for (let start = 0; start < count; start += batch) {
    memory.fill(batchSums, 0, pitch * height);
    for (let at = positions + 8 * start; at < positions + 8 * min(count, start + batch); at += 8) {
      splat(batchSums, pitch, top, height, at, glow, across, down);
    }
    for (let at = 0; at < pitch * height; at += 16) {
      v128.store(sums + at, f32x4.add(v128.load(sums + at), v128.load(batchSums + at)));
    }
  }
  // A row's last vector spills into the next row, which then overwrites it.
  for (let y = 0; y < height; y++) {
    for (let at = 0; at < pitch; at += 16) {
      v128.store(result + 4 * width * y + at, pixelsOf(v128.load(sums + pitch * y + at), glow));
    }
  }
}

function splat(
  sums: usize,
  pitch: i32,
  top: i32,
  height: i32,
  position: usize,
  glow: usize,
  across: usize,
  down: usize,
): void {
  const x = <f64>load<f32>(position, X) * load<f32>(glow, SIZE + X) - 0.5;
  const y = <f64>load<f32>(position, Y) * load<f32>(glow, SIZE + Y) - 0.5 - top;
  const left = within(ceil(x - load<f32>(glow, REACH + X)), pitch / 4) & ~3;
  const right = within(floor(x + load<f32>(glow, REACH + X)) + 1, pitch / 4);
  const first = within(ceil(y - load<f32>(glow, REACH + Y)), height);
  const end = within(floor(y + load<f32>(glow, REACH + Y)) + 1, height);
  if (first >= end) return;
  fillWeights(across, right - left, <f32>(<f64>left - x), load<f32>(glow, FALLOFF + X));
  fillWeights(down, end - first, <f32>(<f64>first - y), load<f32>(glow, FALLOFF + Y));
  for (let row = first; row < end; row++) {
    const weight = v128.load32_splat(down + 4 * (row - first));
    const line = sums + pitch * row + 4 * left;
    for (let at = 0; at < 4 * (right - left); at += 16) {
      v128.store(line + at, addProduct(v128.load(line + at), v128.load(across + at), weight));
    }
  }
}

function within(index: f64, most: i32): i32 {
  return index > 0 ? (index < <f64>most ? <i32>index : most) : 0;
}

function fillWeights(weights: usize, count: i32, firstGap: f32, falloff: f32): void {
  for (let i = 0; i < count; i += 4) {
    const gaps = f32x4.mul(f32x4.add(f32x4.splat(firstGap + <f32>i), f32x4(0, 1, 2, 3)), f32x4.splat(falloff));
    // Stopping at 2^−60 keeps a product of two weights from being a slow denormal.
    v128.store(weights + 4 * i, exp2(f32x4.neg(f32x4.pmin(f32x4.mul(gaps, gaps), f32x4.splat(60)))));
  }
}

function pixelsOf(sums: v128, glow: usize): v128 {
  const g = f32x4.mul(sums, v128.load32_splat(glow, INTENSITY));
  // The floor keeps the power from being a denormal.
  const level = f32x4.pmin(f32x4.pmax(g, f32x4.splat(1e-12)), f32x4.splat(1));
  const core = f32x4.mul(level, f32x4.sqrt(level));
  let pixels = i32x4.splat(0xff000000);
  for (let channel = 0; channel < 3; channel++) {
    const colors = glow + 4 * channel;
    const lit = addProduct(v128.load32_splat(colors, BACKGROUND), v128.load32_splat(colors, HALO), g);
    const value = addProduct(lit, v128.load32_splat(colors, CORE), core);
    pixels = v128.or(pixels, i32x4.shl(toWhole(value, f32x4.splat(255)), 8 * channel));
  }
  return pixels;
}
