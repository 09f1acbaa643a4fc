import { foldIndex, View } from '../../../cpu/tasks/view.as';
import { DEEPEST_LEAF, LINK_COUNT_BITS, Shot, WRAP } from '../../../generated/abi.as';
import { loadRow, PIXEL, storeRow } from '../../../kernel-kit/image/rows.as';
import { addProduct, withAlphaOf } from '../../../kernel-kit/math/vectors.as';

// The twin of trace.wgsl and raycast.wgsl, which explain the method. A vector holds x, y, z and junk.

const NODE = 32;
const CORNER = 16;
const VERTEX = 20;
const MISS: f32 = 1e38;

/** A ray, and the nearest hit so far. */
@unmanaged
class Ray {
  origin: v128;
  /** What one unit of x, y and z adds across, down and along the ray. */
  perX: v128;
  perY: v128;
  perZ: v128;
  inverse: v128;
  slack: v128;
  weights: v128;
  distance: f32;
  triangle: usize;
}

/** `row` has room for a row of float pixels, and one more. */
export function raycast(
  result: View,
  shot: Shot,
  nodes: usize,
  corners: usize,
  vertices: usize,
  texture: View,
  bilinear: bool,
  row: usize,
): void {
  const ray = changetype<Ray>(memory.data(offsetof<Ray>(), 16));
  const stack = memory.data(4 * DEEPEST_LEAF, 16);
  const spare = row + result.width * PIXEL;
  for (let y = result.y; y < result.y + result.height; y++) {
    const background = mix(shot.top, shot.bottom, (<f32>y + 0.5) / shot.sizeY);
    for (let i = 0; i < result.width; i++) {
      const direction = aim(ray, shot, result.x + i, y);
      trace(ray, nodes, corners, stack);
      let color = background;
      if (ray.distance < MISS) {
        const texel = sampleTexture(texture, interpolate(ray, vertices + 12), bilinear, spare);
        const facing = max<f32>(dot(normalOf(ray, vertices, direction), shot.light), 0);
        color = scale(texel, shot.ambient + (1 - shot.ambient) * facing);
      }
      v128.store(row + i * PIXEL, withAlphaOf(color, f32x4.splat(1)));
    }
    storeRow(result, result.x, y, result.width, row);
  }
}

/** Gives the ray's direction. */
function aim(ray: Ray, shot: Shot, x: i32, y: i32): v128 {
  const slopeX = (<f32>x + 0.5 - shot.sizeX / 2) * shot.pixelSizeX;
  const slopeY = (<f32>y + 0.5 - shot.sizeY / 2) * shot.pixelSizeY;
  const forward = shot.forward;
  const direction = f32x4.add(f32x4.add(forward, scale(shot.right, slopeX)), scale(shot.down, slopeY));
  const across = f32x4.sub(shot.right, scale(forward, slopeX));
  const down = f32x4.sub(shot.down, scale(forward, slopeY));
  const least = f32x4.splat(1e-20);
  ray.origin = shot.origin;
  ray.perX = f32x4(xOf(across), xOf(down), xOf(forward), 0);
  ray.perY = f32x4(yOf(across), yOf(down), yOf(forward), 0);
  ray.perZ = f32x4(zOf(across), zOf(down), zOf(forward), 0);
  ray.inverse = f32x4.div(f32x4.splat(1), v128.bitselect(least, direction, f32x4.lt(f32x4.abs(direction), least)));
  ray.slack = scale(f32x4.abs(ray.inverse), shot.margin);
  ray.distance = MISS;
  return direction;
}

function trace(ray: Ray, nodes: usize, corners: usize, stack: usize): void {
  let top = stack;
  let link = load<u32>(nodes, 12);
  while (true) {
    const first = link >> LINK_COUNT_BITS;
    const count = link & ((1 << LINK_COUNT_BITS) - 1);
    if (count == 0) {
      const left = nodes + first * NODE;
      const right = left + NODE;
      const toLeft = enterBox(ray, left);
      const toRight = enterBox(ray, right);
      if (toLeft < MISS && toRight < MISS) {
        store<u32>(top, load<u32>(toLeft <= toRight ? right : left, 12));
        top += 4;
      }
      if (toLeft < MISS || toRight < MISS) {
        link = load<u32>(toLeft <= toRight ? left : right, 12);
        continue;
      }
    }
    for (let i = first; i < first + count; i++) testTriangle(ray, corners + 3 * CORNER * i);
    if (top == stack) return;
    top -= 4;
    link = load<u32>(top);
  }
}

function enterBox(ray: Ray, node: usize): f32 {
  const toLow = f32x4.mul(f32x4.sub(loadPoint(node), ray.origin), ray.inverse);
  const toHigh = f32x4.mul(f32x4.sub(loadPoint(node + 16), ray.origin), ray.inverse);
  let entries = withAlphaOf(f32x4.sub(f32x4.pmin(toLow, toHigh), ray.slack), f32x4.splat(0));
  let exits = withAlphaOf(f32x4.add(f32x4.pmax(toLow, toHigh), ray.slack), f32x4.splat(ray.distance));
  entries = f32x4.pmax(entries, v128.shuffle<f32>(entries, entries, 2, 3, 0, 1));
  exits = f32x4.pmin(exits, v128.shuffle<f32>(exits, exits, 2, 3, 0, 1));
  const entry = xOf(f32x4.pmax(entries, rotate(entries)));
  return entry <= xOf(f32x4.pmin(exits, rotate(exits))) ? entry : MISS;
}

function testTriangle(ray: Ray, triangle: usize): void {
  const a = project(ray, triangle);
  const b = project(ray, triangle + CORNER);
  const c = project(ray, triangle + 2 * CORNER);
  const xs = f32x4(xOf(b), xOf(c), xOf(a), 0);
  const ys = f32x4(yOf(b), yOf(c), yOf(a), 0);
  const plus = f32x4.mul(xs, rotate(ys));
  const minus = f32x4.mul(ys, rotate(xs));
  if (v128.any_true(f32x4.lt(plus, minus)) == v128.any_true(f32x4.gt(plus, minus))) return;
  const areas = f32x4.abs(f32x4.sub(plus, minus));
  const weights = f32x4.div(areas, f32x4.splat(xOf(areas) + yOf(areas) + zOf(areas)));
  const distance = dot(weights, f32x4(zOf(a), zOf(b), zOf(c), 0));
  if (!(distance > 0 && distance < ray.distance)) return;
  ray.distance = distance;
  ray.triangle = triangle;
  ray.weights = weights;
}

function project(ray: Ray, corner: usize): v128 {
  const offset = f32x4.sub(loadPoint(corner), ray.origin);
  return f32x4.add(f32x4.add(scale(ray.perX, xOf(offset)), scale(ray.perY, yOf(offset))), scale(ray.perZ, zOf(offset)));
}

/** `member` is the address of the normal or the uv in vertex 0. */
function interpolate(ray: Ray, member: usize): v128 {
  const a = loadPoint(member + VERTEX * load<u32>(ray.triangle, 12));
  const b = loadPoint(member + VERTEX * load<u32>(ray.triangle, CORNER + 12));
  const c = loadPoint(member + VERTEX * load<u32>(ray.triangle, 2 * CORNER + 12));
  const weights = ray.weights;
  return f32x4.add(f32x4.add(scale(a, xOf(weights)), scale(b, yOf(weights))), scale(c, zOf(weights)));
}

function normalOf(ray: Ray, vertices: usize, direction: v128): v128 {
  const given = interpolate(ray, vertices);
  if (dot(given, given) >= 1e-12) return normalize(given);
  const a = loadPoint(ray.triangle);
  const toB = normalize(f32x4.sub(loadPoint(ray.triangle + CORNER), a));
  const toC = normalize(f32x4.sub(loadPoint(ray.triangle + 2 * CORNER), a));
  const cross = rotate(f32x4.sub(f32x4.mul(toB, rotate(toC)), f32x4.mul(rotate(toB), toC)));
  const normal = dot(cross, cross) > 1e-30 ? cross : direction;
  return normalize(dot(normal, direction) < 0 ? normal : f32x4.neg(normal));
}

function sampleTexture(texture: View, uv: v128, bilinear: bool, spare: usize): v128 {
  const nudge: f32 = bilinear ? 0 : 1e-6;
  const x = (repeat(xOf(uv)) + nudge) * <f32>texture.width;
  const y = (repeat(yOf(uv)) + nudge) * <f32>texture.height;
  if (!bilinear) return texel(texture, min(<i32>x, texture.width - 1), min(<i32>y, texture.height - 1), spare);
  const left = <i32>floor(x - 0.5);
  const low = <i32>floor(y - 0.5);
  const share = x - 0.5 - <f32>left;
  const below = mix(texel(texture, left, low, spare), texel(texture, left + 1, low, spare), share);
  const above = mix(texel(texture, left, low + 1, spare), texel(texture, left + 1, low + 1, spare), share);
  return mix(below, above, y - 0.5 - <f32>low);
}

function repeat(value: f32): f32 {
  return abs(value - 0.5) < 0.500001 ? min<f32>(max<f32>(value, 0), 1) : value - floor(value);
}

function texel(texture: View, x: i32, y: i32, spare: usize): v128 {
  const row = texture.height - 1 - foldIndex(y, texture.height, WRAP);
  loadRow(texture, foldIndex(x, texture.width, WRAP), row, 1, spare);
  return v128.load(spare);
}

/** Clears the fourth lane: an index there would be a denormal float, which is slow to compute with. */
function loadPoint(address: usize): v128 {
  return v128.and(v128.load(address), i32x4(-1, -1, -1, 0));
}

function xOf(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

function yOf(vector: v128): f32 {
  return f32x4.extract_lane(vector, 1);
}

function zOf(vector: v128): f32 {
  return f32x4.extract_lane(vector, 2);
}

/** x, y, z become y, z, x. */
function rotate(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

function scale(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

function mix(a: v128, b: v128, share: f32): v128 {
  return addProduct(a, f32x4.sub(b, a), f32x4.splat(share));
}

function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return xOf(products) + yOf(products) + zOf(products);
}

function normalize(vector: v128): v128 {
  return scale(vector, 1 / sqrt(dot(vector, vector)));
}
