// Non-local means, a block at a time, in planes of floats that all have one layout. A pixel is as like its neighbour as
// that is like it, so one plane of weights serves an offset and its opposite.
import { View } from '../../../cpu/tasks/view.as';
import { GREEN, loadSpan, SPARE_SPAN, storeSpan } from '../../../kernel-kit/image/span.as';
import { exp2 } from '../../../kernel-kit/math/power.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

const PATCH_RADIUS = 2;
// The planes after the three colours.
const SUMS = 3;
const TOTALS = 6;
const SQUARES = 7;
const WEIGHTS = 8;
/** Weights stop at 2 to this power, so that their products are never subnormal, which is slow. */
const LEAST_EXPONENT: f32 = -60;

@unmanaged
class Block {
  /** The address of its first pixel in the first plane. */
  first: usize = 0;
  width: i32 = 0;
  height: i32 = 0;
  pitch: i32 = 0;
  planeBytes: i32 = 0;
  colors: i32 = 0;
}

const BLOCK = memory.data(offsetof<Block>());

export function denoise(
  result: View,
  source: View,
  radius: i32,
  expected: f32,
  falloff: f32,
  blockWidth: i32,
  blockHeight: i32,
  planes: usize,
  planeBytes: i32,
  pitch: i32,
): void {
  const margin = radius + PATCH_RADIUS;
  const block = changetype<Block>(BLOCK);
  block.first = planes + margin * (pitch + 4);
  block.pitch = pitch;
  block.planeBytes = planeBytes;
  block.colors = source.channels == 1 ? 1 : 3;
  // A grey stands for three colours.
  const share = <f32>block.colors / 3;
  for (let y = result.y; y < result.y + result.height; y += blockHeight) {
    for (let x = result.x; x < result.x + result.width; x += blockWidth) {
      block.width = min(blockWidth, result.x + result.width - x);
      block.height = min(blockHeight, result.y + result.height - y);
      loadBlock(block, source, x, y, margin);
      for (let down = 0; down <= radius; down++) {
        for (let across = down == 0 ? 1 : -radius; across <= radius; across++) {
          weigh(block, across, down, expected * share, falloff / share);
          addPair(block, down * pitch + 4 * across);
        }
      }
      storeBlock(block, result, source, x, y);
    }
  }
}

/** The sums start with each pixel itself, whose weight is 1. */
function loadBlock(block: Block, source: View, x: i32, y: i32, margin: i32): void {
  const count = block.width + 2 * margin;
  for (let row = -margin; row < block.height + margin; row++) {
    loadSpan(x - margin, y + row, count, SPARE_SPAN, source);
    const to = block.first + row * block.pitch - 4 * margin;
    for (let color = 0; color < block.colors; color++) {
      memory.copy(to + color * block.planeBytes, SPARE_SPAN + color * GREEN, 4 * count);
      memory.copy(to + (SUMS + color) * block.planeBytes, SPARE_SPAN + color * GREEN, 4 * count);
    }
    for (let at = 0; at < 4 * count; at += 16) v128.store(to + TOTALS * block.planeBytes + at, f32x4.splat(1));
  }
}

/** The weight between each pixel and the one at an offset from it, where either lies in the block. */
function weigh(block: Block, across: i32, down: i32, expected: f32, falloff: f32): void {
  const pitch = block.pitch;
  const plane = block.planeBytes;
  const isGray = block.colors == 1;
  const offset = down * pitch + 4 * across;
  const bytes = 4 * (block.width + abs(across) + 2 * PATCH_RADIUS);
  const first = block.first - (down + PATCH_RADIUS) * pitch - 4 * (max(across, 0) + PATCH_RADIUS);
  for (let i = 0; i < block.height + down + 2 * PATCH_RADIUS; i++) {
    const row = first + i * pitch;
    for (let at = row; at < row + bytes; at += 16) {
      let sum = squaredStep(at, offset);
      if (!isGray)
        sum = f32x4.add(sum, f32x4.add(squaredStep(at + plane, offset), squaredStep(at + 2 * plane, offset)));
      v128.store(at + SQUARES * plane, sum);
    }
    if (i < 2 * PATCH_RADIUS) continue;

    const squares = row + SQUARES * plane - 2 * PATCH_RADIUS * pitch;
    for (let at = 0; at < bytes; at += 16) v128.store(SPARE_SPAN + at, inline.always(sumOfFive(squares + at, pitch)));
    const weights = row + WEIGHTS * plane + PATCH_RADIUS * (4 - pitch);
    for (let at = 0; at < bytes - 8 * PATCH_RADIUS; at += 16) {
      const excess = f32x4.sub(inline.always(sumOfFive(SPARE_SPAN + at, 4)), f32x4.splat(expected));
      const exponent = f32x4.mul(f32x4.pmax(f32x4.splat(0), excess), f32x4.splat(falloff));
      v128.store(weights + at, inline.always(exp2(f32x4.pmax(f32x4.splat(LEAST_EXPONENT), exponent))));
    }
  }
}

function squaredStep(at: usize, offset: i32): v128 {
  const step = f32x4.sub(v128.load(at + offset), v128.load(at));
  return f32x4.mul(step, step);
}

function sumOfFive(at: usize, step: i32): v128 {
  const two = f32x4.add(v128.load(at), v128.load(at + step));
  const three = f32x4.add(f32x4.add(v128.load(at + 2 * step), v128.load(at + 3 * step)), v128.load(at + 4 * step));
  return f32x4.add(two, three);
}

/** Adds to each pixel's sums the two that lie `offset` bytes after and before it. */
function addPair(block: Block, offset: i32): void {
  const plane = block.planeBytes;
  const colorBytes = block.colors * plane;
  const bytes = 4 * block.width;
  for (let row = block.first; row < block.first + block.height * block.pitch; row += block.pitch) {
    for (let at = row; at < row + bytes; at += 16) {
      const after = v128.load(at + WEIGHTS * plane);
      const before = v128.load(at + WEIGHTS * plane - offset);
      v128.store(at + TOTALS * plane, f32x4.add(v128.load(at + TOTALS * plane), f32x4.add(after, before)));
      for (let color = at; color < at + colorBytes; color += plane) {
        const pair = addProduct(f32x4.mul(after, v128.load(color + offset)), before, v128.load(color - offset));
        v128.store(color + SUMS * plane, f32x4.add(v128.load(color + SUMS * plane), pair));
      }
    }
  }
}

/** Each row is loaded again, for its alpha. */
function storeBlock(block: Block, result: View, source: View, x: i32, y: i32): void {
  const plane = block.planeBytes;
  for (let row = 0; row < block.height; row++) {
    loadSpan(x, y + row, block.width, SPARE_SPAN, source);
    for (let offset = 0; offset < 4 * block.width; offset += 16) {
      const at = block.first + row * block.pitch + offset;
      for (let color = 0; color < block.colors; color++) {
        const mean = f32x4.div(v128.load(at + (SUMS + color) * plane), v128.load(at + TOTALS * plane));
        v128.store(SPARE_SPAN + color * GREEN + offset, mean);
      }
    }
    storeSpan(x, y + row, block.width, SPARE_SPAN, result);
  }
}
