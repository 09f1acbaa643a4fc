import { Glow } from '../../../generated/abi.as';
import { exp2 } from '../../../kernel-kit/math/power.as';
import { addProduct, toWhole } from '../../../kernel-kit/math/vectors.as';

// Where glow.wgsl gathers, this scatters: each particle adds the product of its weights across and down to a strip.

// A position's members.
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
  glow: Glow,
  batch: i32,
  sums: usize,
  batchSums: usize,
  across: usize,
  down: usize,
): void {
  const width = <i32>glow.sizeX;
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
  glow: Glow,
  across: usize,
  down: usize,
): void {
  const x = <f64>load<f32>(position, X) * glow.sizeX - 0.5;
  const y = <f64>load<f32>(position, Y) * glow.sizeY - 0.5 - top;
  const left = within(ceil(x - glow.reachX), pitch / 4) & ~3;
  const right = within(floor(x + glow.reachX) + 1, pitch / 4);
  const first = within(ceil(y - glow.reachY), height);
  const end = within(floor(y + glow.reachY) + 1, height);
  if (first >= end) return;
  fillWeights(across, right - left, <f32>(<f64>left - x), glow.falloffX);
  fillWeights(down, end - first, <f32>(<f64>first - y), glow.falloffY);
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

function pixelsOf(sums: v128, glow: Glow): v128 {
  const g = f32x4.mul(sums, f32x4.splat(glow.intensity));
  // The floor keeps the power from being a denormal.
  const level = f32x4.pmin(f32x4.pmax(g, f32x4.splat(1e-12)), f32x4.splat(1));
  const core = f32x4.mul(level, f32x4.sqrt(level));
  const red = inline.always(channelOf(g, core, glow.backgroundX, glow.haloX, glow.coreX));
  const green = inline.always(channelOf(g, core, glow.backgroundY, glow.haloY, glow.coreY));
  const blue = inline.always(channelOf(g, core, glow.backgroundZ, glow.haloZ, glow.coreZ));
  return v128.or(v128.or(red, i32x4.shl(green, 8)), v128.or(i32x4.shl(blue, 16), i32x4.splat(0xff000000)));
}

function channelOf(haloShare: v128, coreShare: v128, background: f32, halo: f32, core: f32): v128 {
  const lit = addProduct(f32x4.splat(background), f32x4.splat(halo), haloShare);
  return toWhole(addProduct(lit, f32x4.splat(core), coreShare), f32x4.splat(255));
}
