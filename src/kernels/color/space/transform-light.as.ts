// The twin of transform-light.wgsl and curves.wgsl, which explain the formulas.
import { CURVE_HLG, CURVE_POWER, CURVE_PQ, CURVE_SRGB } from '../../../generated/abi.as';
import { toEncoded, toLinear } from '../../../kernel-kit/color/srgb.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { exp2, log2, power } from '../../../kernel-kit/math/power.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';
import { colorMatrix } from '../matrix/color-matrix.as';

const PQ_M1: f32 = 2610.0 / 16384;
const PQ_M2: f32 = 2523.0 / 32;
const PQ_GAP: f32 = 21.0 / 128;
const PQ_C3: f32 = 2392.0 / 128;
const PQ_PEAK: f32 = 10000.0 / 203;
const HLG_A: f32 = 0.17883277;
const HLG_B: f32 = 0.28466892;
const HLG_C: f32 = 0.55991073;
const HLG_PEAK: f32 = 1000.0 / 203;
const LN2 = <f32>Math.LN2;

/** `rows` is as `colorMatrix` takes them. */
export function transformLight(
  x: i32,
  y: i32,
  count: i32,
  span: usize,
  fromCurve: i32,
  fromGamma: f32,
  rows: usize,
  mapsTones: bool,
  toCurve: i32,
  toGamma: f32,
): void {
  applyCurve(span, count, fromCurve, fromGamma, true);
  if (fromCurve == CURVE_HLG) scaleByLuminance(span, count, 1, 0.2, HLG_PEAK);
  colorMatrix(x, y, count, span, rows);
  if (mapsTones) mapTones(span, count);
  if (toCurve == CURVE_HLG) scaleByLuminance(span, count, 1 / HLG_PEAK, -1.0 / 6, 1 / HLG_PEAK);
  applyCurve(span, count, toCurve, 1 / toGamma, false);
}

function applyCurve(span: usize, count: i32, curve: i32, exponent: f32, toLight: bool): void {
  if (curve == CURVE_POWER && exponent == 1) return;
  for (let plane = span + RED; plane <= span + BLUE; plane += GREEN - RED) {
    for (let at = plane; at < plane + 4 * count; at += 16) {
      const signed = v128.load(at);
      const size = f32x4.abs(signed);
      let mapped: v128;
      if (curve == CURVE_SRGB) mapped = toLight ? toLinear(size) : toEncoded(size);
      else if (curve == CURVE_POWER) mapped = power(size, f32x4.splat(exponent));
      else if (curve == CURVE_PQ) mapped = toLight ? pqToLight(size) : lightToPq(size);
      else mapped = toLight ? hlgToScene(size) : sceneToHlg(size);
      v128.store(at, v128.bitselect(signed, mapped, f32x4.splat(-0.0)));
    }
  }
}

function pqToLight(values: v128): v128 {
  const one = f32x4.splat(1);
  const x = f32x4.mul(log2(f32x4.pmin(f32x4.pmax(f32x4.splat(1e-7), values), one)), f32x4.splat(LN2 / PQ_M2));
  let series = one;
  for (let term: f32 = 5; term > 1; term--) series = addProduct(one, series, f32x4.mul(x, f32x4.splat(1 / term)));
  const shortfall = f32x4.neg(f32x4.mul(x, series));
  const gap = f32x4.splat(PQ_GAP);
  const root = f32x4.div(f32x4.sub(gap, shortfall), addProduct(gap, f32x4.splat(PQ_C3), shortfall));
  return f32x4.mul(power(root, f32x4.splat(1 / PQ_M1)), f32x4.splat(PQ_PEAK));
}

function lightToPq(light: v128): v128 {
  const one = f32x4.splat(1);
  const root = power(f32x4.mul(light, f32x4.splat(1 / PQ_PEAK)), f32x4.splat(PQ_M1));
  const shortfall = f32x4.div(
    f32x4.mul(f32x4.splat(PQ_GAP), f32x4.sub(one, root)),
    addProduct(one, f32x4.splat(PQ_C3), root),
  );
  const z = f32x4.div(shortfall, f32x4.sub(f32x4.splat(2), shortfall));
  const square = f32x4.mul(z, z);
  const series = addProduct(one, square, addProduct(f32x4.splat(1.0 / 3), square, f32x4.splat(0.2)));
  return exp2(f32x4.mul(f32x4.mul(z, series), f32x4.splat((-2 * PQ_M2) / LN2)));
}

function hlgToScene(values: v128): v128 {
  const rising = exp2(f32x4.mul(f32x4.sub(values, f32x4.splat(HLG_C)), f32x4.splat(1 / HLG_A / LN2)));
  const bright = f32x4.mul(f32x4.add(rising, f32x4.splat(HLG_B)), f32x4.splat(1.0 / 12));
  const dark = f32x4.mul(f32x4.mul(values, values), f32x4.splat(1.0 / 3));
  return v128.bitselect(dark, bright, f32x4.le(values, f32x4.splat(0.5)));
}

function sceneToHlg(scene: v128): v128 {
  const logarithm = log2(addProduct(f32x4.splat(-HLG_B), scene, f32x4.splat(12)));
  const bright = addProduct(f32x4.splat(HLG_C), logarithm, f32x4.splat(HLG_A * LN2));
  const dark = f32x4.sqrt(f32x4.mul(scene, f32x4.splat(3)));
  return v128.bitselect(dark, bright, f32x4.le(scene, f32x4.splat(1.0 / 12)));
}

/** Multiplies each colour by gain × (unit × luminance)^exponent. */
function scaleByLuminance(span: usize, count: i32, unit: f32, exponent: f32, gain: f32): void {
  for (let at = span; at < span + 4 * count; at += 16) {
    let luminance = f32x4.mul(f32x4.abs(v128.load(at, RED)), f32x4.splat(0.2627 * unit));
    luminance = addProduct(luminance, f32x4.abs(v128.load(at, GREEN)), f32x4.splat(0.678 * unit));
    luminance = addProduct(luminance, f32x4.abs(v128.load(at, BLUE)), f32x4.splat(0.0593 * unit));
    scaleColors(at, f32x4.mul(power(luminance, f32x4.splat(exponent)), f32x4.splat(gain)));
  }
}

function mapTones(span: usize, count: i32): void {
  for (let at = span; at < span + 4 * count; at += 16) {
    const redGreen = f32x4.pmax(v128.load(at, RED), v128.load(at, GREEN));
    const brightest = f32x4.pmax(f32x4.pmax(f32x4.splat(0.5), v128.load(at, BLUE)), redGreen);
    scaleColors(at, f32x4.div(f32x4.sub(f32x4.splat(1), f32x4.div(f32x4.splat(0.25), brightest)), brightest));
  }
}

function scaleColors(at: usize, scale: v128): void {
  v128.store(at, f32x4.mul(v128.load(at, RED), scale), RED);
  v128.store(at, f32x4.mul(v128.load(at, GREEN), scale), GREEN);
  v128.store(at, f32x4.mul(v128.load(at, BLUE), scale), BLUE);
}
