// Sweeps, with a line in each lane, and the steps of Bluestein's method round them. sweeps.ts explains the words.
import { COMPLEX, IMAGINARY, POINT, runStage } from './stages.as';

/** For each lane, as float64: the real parts of the root that its line is turned by, and then the imaginary parts. */
const TURNS = memory.data(64, 16);

/** `sources` and `results` list where each point of the first line lies. `roots` has those of unity, for `length`. */
export function transformLines(
  results: usize,
  sources: usize,
  roots: usize,
  buffers: usize,
  length: i32,
  span: i32,
  firstLine: i32,
  lineCount: i32,
  axisStride: i32,
  sourceStride: i32,
  resultStride: i32,
  sourceSign: f32,
  realScale: f32,
  imaginaryScale: f32,
): void {
  const offsets = memory.data(16, 16);
  let steps = -1;
  for (let line = 0; line < lineCount; line += 4) {
    let points = buffers;
    let spare = buffers + POINT * length;
    findLines(offsets, line, lineCount, length, sourceStride);
    loadLines(points, sources, offsets, length, sourceSign);
    if (span > 1) {
      for (let lane = 0; lane < 4; lane++) {
        const own = ((firstLine + min(line + lane, lineCount - 1)) % resultStride) / axisStride;
        setTurn(lane, own == steps, (-2 * Math.PI * own) / span / length);
        steps = own;
      }
      turnLines(points, length);
    }
    for (let made = 1; made < length; ) {
      made *= runStage(spare, points, roots, length, made);
      const filled = spare;
      spare = points;
      points = filled;
    }
    findLines(offsets, line, lineCount, length, resultStride);
    storeLines(results, offsets, points, length, realScale, imaginaryScale);
  }
}

/** How many bytes after the first line each lane's starts. Spare lanes repeat the last line. */
function findLines(offsets: usize, first: i32, lineCount: i32, length: i32, stride: i32): void {
  for (let lane = 0; lane < 4; lane++) {
    const line = min(first + lane, lineCount - 1);
    const inGroup = line % stride;
    store<i32>(offsets + 4 * lane, COMPLEX * ((line - inGroup) * length + inGroup));
  }
}

function loadLines(points: usize, sources: usize, offsets: usize, length: i32, sign: f32): void {
  const a = load<usize>(offsets);
  const b = load<usize>(offsets, 4);
  const c = load<usize>(offsets, 8);
  const d = load<usize>(offsets, 12);
  const signs = f32x4.splat(sign);
  for (let i = 0; i < length; i++) {
    const from = load<usize>(sources + 4 * i);
    const low = v128.load64_lane(from + b, v128.load64_zero(from + a), 1);
    const high = v128.load64_lane(from + d, v128.load64_zero(from + c), 1);
    v128.store(points + POINT * i, v128.shuffle<f32>(low, high, 0, 2, 4, 6));
    v128.store(points + POINT * i, f32x4.mul(v128.shuffle<f32>(low, high, 1, 3, 5, 7), signs), IMAGINARY);
  }
}

function storeLines(
  results: usize,
  offsets: usize,
  points: usize,
  length: i32,
  realScale: f32,
  imaginaryScale: f32,
): void {
  const a = load<usize>(offsets);
  const b = load<usize>(offsets, 4);
  const c = load<usize>(offsets, 8);
  const d = load<usize>(offsets, 12);
  const realScales = f32x4.splat(realScale);
  const imaginaryScales = f32x4.splat(imaginaryScale);
  for (let i = 0; i < length; i++) {
    const to = load<usize>(results + 4 * i);
    const real = f32x4.mul(v128.load(points + POINT * i), realScales);
    const imaginary = f32x4.mul(v128.load(points + POINT * i, IMAGINARY), imaginaryScales);
    const low = v128.shuffle<f32>(real, imaginary, 0, 4, 1, 5);
    const high = v128.shuffle<f32>(real, imaginary, 2, 6, 3, 7);
    v128.store64_lane(to + a, low, 0);
    v128.store64_lane(to + b, low, 1);
    v128.store64_lane(to + c, high, 0);
    v128.store64_lane(to + d, high, 1);
  }
}

/** Neighbouring columns turn alike, which spares most of the sines. */
function setTurn(lane: i32, isAsBefore: bool, angle: f64): void {
  const before = TURNS + 8 * ((lane + 3) & 3);
  store<f64>(TURNS + 8 * lane, isAsBefore ? load<f64>(before) : Math.cos(angle));
  store<f64>(TURNS + 8 * lane, isAsBefore ? load<f64>(before, 32) : Math.sin(angle), 32);
}

/** Multiplies point p by the p-th power of its lane's root. The powers are kept in float64, where they do not drift. */
function turnLines(points: usize, length: i32): void {
  const lowCosine = v128.load(TURNS);
  const highCosine = v128.load(TURNS, 16);
  const lowSine = v128.load(TURNS, 32);
  const highSine = v128.load(TURNS, 48);
  let lowReal = lowCosine;
  let highReal = highCosine;
  let lowImaginary = lowSine;
  let highImaginary = highSine;
  for (let at = points + POINT; at < points + POINT * length; at += POINT) {
    const cosines = narrowed(lowReal, highReal);
    const sines = narrowed(lowImaginary, highImaginary);
    const real = v128.load(at);
    const imaginary = v128.load(at, IMAGINARY);
    v128.store(at, f32x4.sub(f32x4.mul(real, cosines), f32x4.mul(imaginary, sines)));
    v128.store(at, f32x4.add(f32x4.mul(real, sines), f32x4.mul(imaginary, cosines)), IMAGINARY);

    const nextLow = f64x2.sub(f64x2.mul(lowReal, lowCosine), f64x2.mul(lowImaginary, lowSine));
    const nextHigh = f64x2.sub(f64x2.mul(highReal, highCosine), f64x2.mul(highImaginary, highSine));
    lowImaginary = f64x2.add(f64x2.mul(lowReal, lowSine), f64x2.mul(lowImaginary, lowCosine));
    highImaginary = f64x2.add(f64x2.mul(highReal, highSine), f64x2.mul(highImaginary, highCosine));
    lowReal = nextLow;
    highReal = nextHigh;
  }
}

function narrowed(low: v128, high: v128): v128 {
  return v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** As chirp.wgsl, for the places from `start` up to `end`. */
export function fillChirp(result: usize, start: i32, end: i32, length: i32, padded: i32): void {
  memory.fill(result, 0, COMPLEX * (end - start));
  for (let at = start; at < end; at++) {
    const n = <i64>min(at, padded - at);
    if (n >= length) continue;
    const angle = (Math.PI * <f64>((n * n) % (2 * length))) / length;
    store<f32>(result + COMPLEX * (at - start), <f32>Math.cos(angle));
    store<f32>(result + COMPLEX * (at - start), <f32>Math.sin(angle), 4);
  }
}

/** Makes the points from `from` up to `to` of each slab. The three addresses are those for the first of them. */
export function weighPoints(
  result: usize,
  source: usize,
  weights: usize,
  slabs: i32,
  from: i32,
  to: i32,
  sourceSlab: i32,
  stride: i32,
  conjugates: bool,
): void {
  const count = max(0, min(to, sourceSlab) - from);
  const sign: f32 = conjugates ? -1 : 1;
  for (let slab = 0; slab < slabs; slab++) {
    const results = result + COMPLEX * slab * (to - from);
    const sources = source + COMPLEX * slab * sourceSlab;
    let weight = weights;
    let column = from % stride;
    for (let offset = 0; offset < COMPLEX * count; offset += COMPLEX) {
      const real = load<f32>(sources + offset);
      const imaginary = load<f32>(sources + offset, 4);
      const cosine = load<f32>(weight);
      const sine = sign * load<f32>(weight, 4);
      store<f32>(results + offset, real * cosine - imaginary * sine);
      store<f32>(results + offset, real * sine + imaginary * cosine, 4);
      if (++column < stride) continue;
      column = 0;
      weight += COMPLEX;
    }
    memory.fill(results + COMPLEX * count, 0, COMPLEX * (to - from - count));
  }
}
