// Writes the ICC profile of a named space: version 4, with three curves and a matrix.
import { type Colorimetry, type ColorSpace, colorIn, lightOf, SPACES } from '../../core/color-spaces.js';
import { multiply } from '../../core/matrix.js';
import { roundUp } from '../../core/memory.js';
import { bigEndian, type FilePart, joinParts } from '../bytes.js';
import { HDR_CODE_POINTS } from './code-points.js';
import { adaptation, D50, D65, SRGB_COLORANTS } from './primaries.js';

const TITLES: Readonly<Record<ColorSpace, string>> = {
  srgb: 'sRGB',
  'srgb-linear': 'Linear sRGB',
  'display-p3': 'Display P3',
  rec2020: 'Rec. 2020, gamma 2.4',
  'rec2100-pq': 'Rec. 2100 PQ',
  'rec2100-hlg': 'Rec. 2100 HLG',
};
const HEADER_BYTES = 128;
const HDR_ENTRIES = 1024;

const long = (value: number): number[] => bigEndian(value, 4);
const fixed = (values: readonly number[]): number[] => values.flatMap((it) => long(Math.round(it * 65536)));
const tag = (type: string, ...content: FilePart[]): Uint8Array => joinParts([type, long(0), ...content]);
const text = (words: string): Uint8Array =>
  tag('mluc', long(1), long(12), 'enUS', long(2 * words.length), long(28), words.replace(/./g, '\0$&'));

export function profileOf(name: ColorSpace): Uint8Array {
  const colorants = multiply(SRGB_COLORANTS, SPACES[name].primaries);
  const [red, green, blue] = [0, 1, 2].map((column) => tag('XYZ ', fixed(colorants.map((row) => row[column]))));
  const [curve, points] = [curveOf(SPACES[name]), HDR_CODE_POINTS[name]];
  const tags = Object.entries({
    ...{ desc: text(TITLES[name]), cprt: text('No copyright') },
    ...{ wtpt: tag('XYZ ', fixed(D50)), chad: tag('sf32', fixed(adaptation(D65).flat())) },
    ...{ rXYZ: red, gXYZ: green, bXYZ: blue, rTRC: curve, gTRC: curve, bTRC: curve },
    ...(points && { cicp: tag('cicp', [points.primaries, points.transfer, 0, 1]) }),
  });
  const offsets = new Map<Uint8Array, number>();
  let end = HEADER_BYTES + 4 + 12 * tags.length;
  for (const content of new Set(tags.map(([, it]) => it))) {
    offsets.set(content, end);
    end += roundUp(content.length, 4);
  }
  const profile = new Uint8Array(end);
  const date = [2026, 1, 1, 0, 0, 0].flatMap((it) => bigEndian(it, 2));
  profile.set(
    joinParts([long(end), long(0), [4, 0x40, 0, 0], 'mntrRGB XYZ ', date, 'acsp', new Uint8Array(28), fixed(D50)]),
  );
  const table = tags.flatMap(([key, content]) => [key, long(offsets.get(content) as number), long(content.length)]);
  profile.set(joinParts([long(tags.length), ...table]), HEADER_BYTES);
  for (const [content, offset] of offsets) profile.set(content, offset);
  return profile;
}

function curveOf(space: Colorimetry): Uint8Array {
  if (space.gamma) return tag('para', long(0), fixed([space.gamma]));
  if (space.curve === 'srgb')
    return tag('para', [0, 3, 0, 0], fixed([2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045]));
  // For readers that do not know the `cicp` tag, greys are tone-mapped as Kiln maps them.
  const entries = Array.from({ length: HDR_ENTRIES }, (_, i) => {
    const light = lightOfGray(i / (HDR_ENTRIES - 1), space);
    return bigEndian(Math.round(65535 * (light > 0.5 ? 1 - 0.25 / light : light)), 2);
  });
  return tag('curv', long(HDR_ENTRIES), entries.flat());
}

/** Inverts the space's curve by bisection. `colorIn` takes sRGB's values, which go on above 1. */
function lightOfGray(value: number, space: Colorimetry): number {
  let level = 0;
  for (let step = 4; step > 1e-6; step /= 2) {
    const next = level + step;
    if (colorIn([next, next, next, 1], space)[0] <= value) level = next;
  }
  return lightOf([level, level, level, 1], space)[0];
}
