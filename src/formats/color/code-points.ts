// The colour tags of ITU-T H.273.
import { type Colorimetry, type ColorSpace, SPACES } from '../../core/color-spaces.js';
import type { Matrix } from '../../core/matrix.js';
import type { CodePoints } from '../header.js';
import { colorantsOf, primariesOf } from './primaries.js';

const [BT709, UNSPECIFIED, BT2020] = [1, 2, 9];
const [PQ, HLG] = [16, 18];
const SMPTE_C = [0.63, 0.34, 0.31, 0.595, 0.155, 0.07];

const PRIMARIES: Readonly<Record<number, () => Matrix>> = {
  [BT709]: () => SPACES.srgb.primaries,
  [UNSPECIFIED]: () => SPACES.srgb.primaries,
  4: () => primariesOf(colorantsOf([0.67, 0.33, 0.21, 0.71, 0.14, 0.08], [0.31, 0.316])),
  5: () => primariesOf(colorantsOf([0.64, 0.33, 0.29, 0.6, 0.15, 0.06])),
  6: () => primariesOf(colorantsOf(SMPTE_C)),
  7: () => primariesOf(colorantsOf(SMPTE_C)),
  [BT2020]: () => SPACES.rec2020.primaries,
  11: () => primariesOf(colorantsOf([0.68, 0.32, 0.265, 0.69, 0.15, 0.06], [0.314, 0.351])),
  12: () => SPACES['display-p3'].primaries,
};

const TRANSFERS: Readonly<Record<number, Omit<Colorimetry, 'primaries'>>> = {
  4: { curve: 'power', gamma: 2.2 },
  5: { curve: 'power', gamma: 2.8 },
  8: SPACES['srgb-linear'],
  13: SPACES.srgb,
  [PQ]: SPACES['rec2100-pq'],
  17: { curve: 'power', gamma: 2.6 },
  [HLG]: SPACES['rec2100-hlg'],
};
/** Television's curves, and none at all. Browsers show them by sRGB's, and on BT.2020's primaries by that space's own. */
const VIDEO_TRANSFERS = [1, UNSPECIFIED, 6, 7, 14, 15];

/** Nothing, for numbers that Kiln does not know. */
export function colorimetryOfCodePoints({ primaries, transfer }: CodePoints): Colorimetry | undefined {
  const usual = primaries === BT2020 ? SPACES.rec2020 : SPACES.srgb;
  const curve = VIDEO_TRANSFERS.includes(transfer) ? usual : TRANSFERS[transfer];
  return curve && PRIMARIES[primaries] && { ...curve, primaries: PRIMARIES[primaries]() };
}

/** For the spaces that a profile's curves cannot describe. */
export const HDR_CODE_POINTS: Partial<Record<ColorSpace, CodePoints>> = {
  'rec2100-pq': { primaries: BT2020, transfer: PQ },
  'rec2100-hlg': { primaries: BT2020, transfer: HLG },
};
