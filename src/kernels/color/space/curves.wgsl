// The transfer functions of the colour spaces. In light, 1 is a standard display's white, which HDR puts at 203 cd/m².
// Below 0 each curve is the mirror of itself, as in CSS.

#import CURVE_PQ, CURVE_POWER, CURVE_SRGB from abi
#import toEncoded, toLinear from kernel-kit/color/srgb

// SMPTE ST 2084. Its usual form takes the difference of nearly equal numbers, so both ways go by their distance from 1.
const PQ_M1 = 2610.0 / 16384;
const PQ_M2 = 2523.0 / 32;
const PQ_GAP = 21.0 / 128;
const PQ_C3 = 2392.0 / 128;
const PQ_PEAK = 10000.0 / 203;

// BT.2100's hybrid log-gamma, on a display of 1,000 cd/m², which raises the scene's luminance to the power of 1.2.
const HLG_A = 0.17883277;
const HLG_B = 0.28466892;
const HLG_C = 0.55991073;
const HLG_PEAK = 1000.0 / 203;
const HLG_LUMINANCE = vec3f(0.2627, 0.6780, 0.0593);

const TINY = 1e-30;

fn power(base: vec3f, exponent: f32) -> vec3f {
  return select(vec3f(), pow(base, vec3f(exponent)), base > vec3f());
}

fn pqToLight(values: vec3f) -> vec3f {
  let x = log(clamp(values, vec3f(1e-7), vec3f(1))) / PQ_M2;
  // 1 − eˣ, by its series.
  let shortfall = -x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5))));
  return PQ_PEAK * power((PQ_GAP - shortfall) / (PQ_GAP + PQ_C3 * shortfall), 1 / PQ_M1);
}

fn lightToPq(light: vec3f) -> vec3f {
  let root = power(light / PQ_PEAK, PQ_M1);
  let shortfall = PQ_GAP * (1 - root) / (1 + PQ_C3 * root);
  // ln(1 − shortfall) is −2 atanh(z).
  let z = shortfall / (2 - shortfall);
  return exp(-2 * PQ_M2 * z * (1 + z * z * (1.0 / 3 + z * z / 5)));
}

fn hlgToLight(values: vec3f) -> vec3f {
  let scene = select((exp((values - HLG_C) / HLG_A) + HLG_B) / 12, values * values / 3, values <= vec3f(0.5));
  return HLG_PEAK * pow(max(dot(scene, HLG_LUMINANCE), TINY), 0.2) * scene;
}

fn lightToHlg(light: vec3f) -> vec3f {
  let scene = light / HLG_PEAK * pow(max(dot(light, HLG_LUMINANCE) / HLG_PEAK, TINY), -1.0 / 6);
  return select(HLG_A * log(12 * scene - HLG_B) + HLG_C, sqrt(3 * scene), scene <= vec3f(1.0 / 12));
}

fn decode(values: vec3f, curve: i32, gamma: f32) -> vec3f {
  switch (curve) {
    case CURVE_SRGB: { return sign(values) * toLinear(abs(values)); }
    case CURVE_POWER: { return select(sign(values) * power(abs(values), gamma), values, gamma == 1); }
    case CURVE_PQ: { return sign(values) * pqToLight(abs(values)); }
    default: { return sign(values) * hlgToLight(abs(values)); }
  }
}

fn encode(light: vec3f, curve: i32, gamma: f32) -> vec3f {
  switch (curve) {
    case CURVE_SRGB: { return sign(light) * toEncoded(abs(light)); }
    case CURVE_POWER: { return select(sign(light) * power(abs(light), 1 / gamma), light, gamma == 1); }
    case CURVE_PQ: { return sign(light) * lightToPq(abs(light)); }
    default: { return sign(light) * lightToHlg(abs(light)); }
  }
}
