// The colour spaces from their standards' own figures: chromaticities, and curves in their usual forms.
import { mapColors } from './image.js';

const mirrored = (curve) => (rgb) => rgb.map((it) => Math.sign(it) * curve(Math.abs(it)));
const powerCurve = (gamma) => ({ decode: mirrored((v) => v ** gamma), encode: mirrored((l) => l ** (1 / gamma)) });
const SRGB_CURVE = {
  decode: mirrored((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)),
  encode: mirrored((l) => (l <= 0.0031308 ? 12.92 * l : 1.055 * l ** (1 / 2.4) - 0.055)),
};

const WHITE_NITS = 203;
const [M1, M2, C1, C2, C3] = [0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875];
const PQ_CURVE = {
  decode: mirrored((v) => {
    const root = Math.min(v, 1) ** (1 / M2);
    return (10000 / WHITE_NITS) * (Math.max(root - C1, 0) / (C2 - C3 * root)) ** (1 / M1);
  }),
  encode: mirrored((l) => {
    const root = ((l * WHITE_NITS) / 10000) ** M1;
    return ((C1 + C2 * root) / (1 + C3 * root)) ** M2;
  }),
};

const [A, B, C] = [0.17883277, 0.28466892, 0.55991073];
const hlgLuminance = ([r, g, b]) => 0.2627 * Math.abs(r) + 0.678 * Math.abs(g) + 0.0593 * Math.abs(b);
const HLG_CURVE = {
  decode(rgb) {
    const scene = mirrored((v) => (v <= 0.5 ? (v * v) / 3 : (Math.exp((v - C) / A) + B) / 12))(rgb);
    return scene.map((it) => (1000 / WHITE_NITS) * hlgLuminance(scene) ** 0.2 * it);
  },
  encode(light) {
    const shown = light.map((it) => (it * WHITE_NITS) / 1000);
    const scene = shown.map((it) => it && it * hlgLuminance(shown) ** ((1 - 1.2) / 1.2));
    return mirrored((e) => (e <= 1 / 12 ? Math.sqrt(3 * e) : A * Math.log(12 * e - B) + C))(scene);
  },
};

const BT709 = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
const BT2020 = [0.708, 0.292, 0.17, 0.797, 0.131, 0.046];
export const P3 = [0.68, 0.32, 0.265, 0.69, 0.15, 0.06];

export const SPACES = {
  srgb: { ...SRGB_CURVE, primaries: BT709 },
  'srgb-linear': { ...powerCurve(1), primaries: BT709 },
  'display-p3': { ...SRGB_CURVE, primaries: P3 },
  rec2020: { ...powerCurve(2.4), primaries: BT2020 },
  'rec2100-pq': { ...PQ_CURVE, primaries: BT2020, isHdr: true },
  'rec2100-hlg': { ...HLG_CURVE, primaries: BT2020, isHdr: true },
};

export const ADOBE_RGB = { ...powerCurve(563 / 256), primaries: [0.64, 0.33, 0.21, 0.71, 0.15, 0.06] };

const xyzOf = (x, y) => [x / y, 1, (1 - x - y) / y];

/** How much of each of three vectors makes `target`, by Cramer's rule. */
function sharesOf(vectors, target) {
  const volume = ([a, b, c]) =>
    a.reduce((sum, it, i) => sum + it * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]), 0);
  return vectors.map((_, i) => volume(vectors.with(i, target)) / volume(vectors));
}

/** The XYZ of full red, green and blue. */
export function cornersOf({ primaries }) {
  const directions = [0, 2, 4].map((at) => xyzOf(primaries[at], primaries[at + 1]));
  return sharesOf(directions, xyzOf(0.3127, 0.329)).map((share, i) => directions[i].map((it) => it * share));
}

/** Spaces are names, or objects like those of `SPACES`. */
export function convertColor(rgb, fromSpace, toSpace) {
  const [from, to] = [fromSpace, toSpace].map((it) => SPACES[it] ?? it);
  if (from === to) return rgb;
  const [given, corners] = [from.decode(rgb), cornersOf(from)];
  const xyz = [0, 1, 2].map((axis) => given.reduce((sum, it, i) => sum + it * corners[i][axis], 0));
  const light = from.primaries === to.primaries ? given : sharesOf(cornersOf(to), xyz);
  const brightest = Math.max(...light);
  const scale = from.isHdr && !to.isHdr && brightest > 0.5 ? (1 - 1 / (4 * brightest)) / brightest : 1;
  return to.encode(light.map((it) => it * scale));
}

export function convertImage(image, from, to) {
  return mapColors(image, (rgb) => convertColor(rgb, from, to));
}

/** For 8-bit levels, clipped and not rounded. */
export function convertLevels(levels, from, to) {
  const rgb = levels.slice(0, 3).map((it) => it / 255);
  return convertColor(rgb, from, to).map((it) => 255 * Math.min(1, Math.max(0, it)));
}
