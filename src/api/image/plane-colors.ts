// What the colour tags of planes mean. Their names are WebCodecs'.
import type { ColorSpace } from '../../core/color-spaces.js';
import { isPlainObject } from '../../core/errors.js';
import { boolean, choice, invalidParameter, parseOptions } from '../../core/parameters.js';
import type { YuvCoding } from '../../kernels/io/planes/layouts.js';

const BT601 = [0.299, 0.114] as const;

/** The shares of red and blue in luma. */
export const MATRICES = {
  bt709: [0.2126, 0.0722],
  smpte170m: BT601,
  bt470bg: BT601,
  'bt2020-ncl': [0.2627, 0.0593],
  rgb: undefined,
} as const satisfies Record<string, YuvCoding['weights']>;

const PRIMARIES = ['bt709', 'smpte170m', 'bt470bg', 'bt2020', 'smpte432'] as const;
const TRANSFERS = ['bt709', 'smpte170m', 'iec61966-2-1', 'linear', 'pq', 'hlg'] as const;

/** As a `VideoFrame`'s `colorSpace`. */
export interface PlanesColorSpace {
  matrix: keyof typeof MATRICES;
  primaries: (typeof PRIMARIES)[number];
  transfer: (typeof TRANSFERS)[number];
  fullRange: boolean;
}

/** Any tag may be null or missing. */
export type ColorTags = { readonly [Name in keyof PlanesColorSpace]?: PlanesColorSpace[Name] | null };

const TAGS = {
  matrix: choice(Object.keys(MATRICES) as (keyof typeof MATRICES)[]).optional(),
  primaries: choice(PRIMARIES).optional(),
  transfer: choice(TRANSFERS).optional(),
  fullRange: boolean().optional(),
};

const TAGS_OF_SPACE: Readonly<
  Record<ColorSpace, readonly [PlanesColorSpace['primaries'], PlanesColorSpace['transfer']]>
> = {
  srgb: ['bt709', 'bt709'],
  'srgb-linear': ['bt709', 'linear'],
  'display-p3': ['smpte432', 'iec61966-2-1'],
  rec2020: ['bt2020', 'bt709'],
  'rec2100-pq': ['bt2020', 'pq'],
  'rec2100-hlg': ['bt2020', 'hlg'],
};

/** Untagged video of this many rows is high definition. */
const HD_ROWS = 720;

/** Fills in the tags that are missing. With neither primaries nor a transfer, those of `usual` are taken. */
export function parseTags(owner: string, given: unknown, height: number, usual: ColorSpace): PlanesColorSpace {
  // A VideoColorSpace has its members on its prototype.
  const plain = (given as Partial<VideoColorSpace> | null | undefined)?.toJSON?.() ?? given ?? {};
  if (!isPlainObject(plain)) {
    throw invalidParameter(owner, "the planes' colorSpace", '{ matrix, primaries, transfer, fullRange }', given);
  }
  const present = Object.fromEntries(Object.entries(plain).filter(([, tag]) => tag !== null));
  const tags = parseOptions(`${owner}: colorSpace`, TAGS, present);
  const defaults = TAGS_OF_SPACE[tags.primaries || tags.transfer ? 'srgb' : usual];
  const { transfer = defaults[1], fullRange = false } = tags;
  const { primaries = transfer === 'pq' || transfer === 'hlg' ? 'bt2020' : defaults[0] } = tags;
  const { matrix = primaries === 'bt2020' ? 'bt2020-ncl' : height >= HD_ROWS ? 'bt709' : 'smpte170m' } = tags;
  return { matrix, primaries, transfer, fullRange };
}

/** Television's curves and its narrow primaries all count as sRGB's, which is how players show them. */
export function spaceOfTags({ primaries, transfer }: PlanesColorSpace): ColorSpace {
  if (transfer === 'pq' || transfer === 'hlg') return `rec2100-${transfer}`;
  if (transfer === 'linear') return 'srgb-linear';
  return primaries === 'bt2020' ? 'rec2020' : primaries === 'smpte432' ? 'display-p3' : 'srgb';
}
