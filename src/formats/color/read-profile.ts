// Reads ICC profiles. One of three curves and a matrix is understood here; any other is only checked, and left to a codec.
import { type Colorimetry, isHdr, SPACES } from '../../core/color-spaces.js';
import { bigEndianAt, hasText, textAt } from '../bytes.js';
import type { TablePart } from '../cube.js';
import type { ColorModel } from '../header.js';
import { colorimetryOfCodePoints } from './code-points.js';
import { primariesOf } from './primaries.js';

type Curve = (value: number) => number;

/** Where a profile's curves are of no usual shape, they come first, and what follows is linear. */
export interface FileColorimetry extends Colorimetry {
  readonly table?: TablePart;
}

export interface IccProfile {
  /** It is `unknown` for one that is damaged. */
  readonly model: ColorModel;
  /** Nothing, for one of lookup tables. */
  readonly colorimetry?: FileColorimetry;
}

const HEADER_BYTES = 128;
const MODELS: Readonly<Record<string, ColorModel>> = { 'RGB ': 'rgb', GRAY: 'gray', CMYK: 'cmyk', 'Lab ': 'lab' };
const TABLE_TYPES = /^(mft[12]|mAB )$/;
/** Every level of 8 bits is a row, and 16 bits come within one level between rows. */
const TABLE_ROWS = 16 * 255 + 1;
/** How near a curve must be to a usual one to count as it, as a stored value. Small profiles are off by nearly this much. */
const NEAR = 0.5 / 255;
const MOST_TAGS = 100;

export function readProfile(bytes: Uint8Array): IccProfile {
  if (!hasText(bytes, 36, 'acsp')) return { model: 'unknown' };
  const model = MODELS[textAt(bytes, 16, 4)] ?? 'unknown';
  const tags = new Map<string, Uint8Array>();
  for (let i = 0; i < Math.min(MOST_TAGS, bigEndianAt(bytes, HEADER_BYTES, 4)); i++) {
    const entry = HEADER_BYTES + 4 + 12 * i;
    const [start, length] = [bigEndianAt(bytes, entry + 4, 4), bigEndianAt(bytes, entry + 8, 4)];
    if (start + length <= bytes.length) tags.set(textAt(bytes, entry, 4), bytes.subarray(start, start + length));
  }
  const points = tags.get('cicp');
  const coded = points && colorimetryOfCodePoints({ primaries: points[8], transfer: points[9] });
  if (coded && isHdr(coded)) return { model, colorimetry: coded };
  const hasTable = ['A2B0', 'A2B1'].some((name) => TABLE_TYPES.test(textAt(tags.get(name) ?? new Uint8Array(), 0, 4)));
  if (hasTable) return { model };
  const colorimetry = colorimetryIn(tags, model);
  return colorimetry ? { model, colorimetry } : { model: 'unknown' };
}

function colorimetryIn(tags: ReadonlyMap<string, Uint8Array>, model: ColorModel): FileColorimetry | undefined {
  const curves = (model === 'gray' ? ['k', 'k', 'k'] : ['r', 'g', 'b']).map((it) => curveOf(tags.get(`${it}TRC`)));
  const columns = ['r', 'g', 'b'].map((it) => tags.get(`${it}XYZ`) ?? new Uint8Array());
  const primaries =
    model === 'gray'
      ? SPACES.srgb.primaries
      : primariesOf([0, 1, 2].map((axis) => columns.map((it) => fixedAt(it, 8 + 4 * axis))));
  if (!curves.every((it) => it !== undefined) || !primaries.flat().every((entry) => Math.abs(entry) < 100))
    return undefined;

  const follow = (encode: Curve): boolean =>
    curves.every((curve) =>
      Array.from({ length: 33 }, (_, i) => i / 32).every((it) => Math.abs(encode(curve(it)) - it) <= NEAR),
    );
  if (follow((light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055)))
    return { curve: 'srgb', primaries };
  const exponent = -Math.log2(curves[0](0.5));
  for (const gamma of [1, 2.4, exponent])
    if (follow((light) => light ** (1 / gamma))) return { curve: 'power', gamma, primaries };
  const rows = Float32Array.from({ length: 3 * TABLE_ROWS }, (_, i) =>
    curves[i % 3](Math.floor(i / 3) / (TABLE_ROWS - 1)),
  );
  const table = { size: TABLE_ROWS, low: [0, 0, 0], high: [1, 1, 1], rows };
  return rows.every(Number.isFinite) ? { curve: 'power', gamma: 1, primaries, table } : undefined;
}

function fixedAt(bytes: Uint8Array, at: number): number {
  return (bigEndianAt(bytes, at, 4) | 0) / 65536;
}

function curveOf(tag: Uint8Array = new Uint8Array()): Curve | undefined {
  if (hasText(tag, 0, 'para')) return parametricCurve(tag);
  const count = bigEndianAt(tag, 8, 4);
  if (!hasText(tag, 0, 'curv') || tag.length < 12 + 2 * count) return undefined;
  const entry = (i: number): number => bigEndianAt(tag, 12 + 2 * i, 2);
  if (count < 2) return (value) => value ** (count ? entry(0) / 256 : 1);
  return (value) => {
    const below = Math.min(count - 2, Math.floor(value * (count - 1)));
    return (entry(below) + (entry(below + 1) - entry(below)) * (value * (count - 1) - below)) / 65535;
  };
}

/** The five forms of ICC.1's parametric curve. */
function parametricCurve(tag: Uint8Array): Curve | undefined {
  const form = bigEndianAt(tag, 8, 2);
  const count = [1, 3, 4, 5, 7][form];
  if (!(tag.length >= 12 + 4 * count)) return undefined;
  const [gamma, a = 1, b = 0, c = 0, d = 0, e = 0, f = 0] = Array.from({ length: count }, (_, i) =>
    fixedAt(tag, 12 + 4 * i),
  );
  const curved: Curve = (value) => Math.max(0, a * value + b) ** gamma;
  return form < 3 ? (value) => curved(value) + c : (value) => (value >= d ? curved(value) + e : c * value + f);
}
