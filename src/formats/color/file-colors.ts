// What a file's tags say that its values mean, and which named space holds them.
import {
  COLOR_SPACES,
  type Colorimetry,
  type ColorSpace,
  isHdr,
  primariesChange,
  SPACES,
} from '../../core/color-spaces.js';
import type { FileHeader } from '../header.js';
import { colorimetryOfCodePoints } from './code-points.js';
import { type FileColorimetry, readProfile } from './read-profile.js';

export interface FileColors {
  /** The file's own space where that has a name, and otherwise the smallest that holds it. */
  readonly colorSpace: ColorSpace;
  /** Nothing, where it takes a profile's lookup tables to say. It is that very entry of `SPACES` where it has a name. */
  readonly colorimetry?: FileColorimetry;
  /** It comes from a profile, which a codec can apply too. */
  readonly isProfiled?: boolean;
  /** Why a tag is ignored, in words that follow the file's name. */
  readonly fault?: string;
}

const UNTAGGED: FileColors = { colorSpace: 'srgb', colorimetry: SPACES.srgb };
/** Makers round the same primaries in different ways. */
const SAME_PRIMARIES = 0.002;
/** How far below 0 a primary's light may fall in a space that still counts as holding it. */
const WITHIN_GAMUT = -0.005;
const MODEL_NAMES = { gray: 'grey', rgb: 'RGB', ycbcr: 'RGB', cmyk: 'CMYK', lab: 'Lab', unknown: 'other' };

export function colorsOf({ codePoints, profile: bytes, model }: FileHeader): FileColors {
  const coded = codePoints && colorimetryOfCodePoints(codePoints);
  if (coded) return named(coded);
  // Lab's values need no profile.
  if (!bytes || model === 'lab') {
    const numbers = codePoints && `primaries ${codePoints.primaries} and transfer ${codePoints.transfer}`;
    return { ...UNTAGGED, fault: numbers && `has colour tags that Kiln does not know, ${numbers}` };
  }
  const profile = readProfile(bytes);
  if (profile.model === 'unknown') return { ...UNTAGGED, fault: 'has a colour profile that is damaged' };
  const found = profile.colorimetry
    ? named(profile.colorimetry)
    : ({ colorSpace: model === 'gray' ? 'srgb' : 'display-p3' } as const);
  if (MODEL_NAMES[profile.model] === MODEL_NAMES[model]) return { ...found, isProfiled: true };
  // Many programs leave an sRGB profile on a grey picture, which changes nothing.
  if (model === 'gray' && profile.colorimetry?.curve === 'srgb') return UNTAGGED;
  return {
    ...UNTAGGED,
    fault: `has ${MODEL_NAMES[model]} pixels, and a colour profile for ${MODEL_NAMES[profile.model]} ones`,
  };
}

function named(colorimetry: FileColorimetry): FileColors {
  const { curve, gamma, primaries, table } = colorimetry;
  const isSame = (space: Colorimetry): boolean =>
    space.curve === curve &&
    space.gamma === gamma &&
    !table &&
    space.primaries.flat().every((entry, i) => Math.abs(entry - primaries.flat()[i]) <= SAME_PRIMARIES);
  const own = COLOR_SPACES.find((name) => isSame(SPACES[name]));
  if (own) return { colorSpace: own, colorimetry: SPACES[own] };
  if (isHdr(colorimetry)) return { colorSpace: curve === 'pq' ? 'rec2100-pq' : 'rec2100-hlg', colorimetry };
  const holds = (name: ColorSpace): boolean =>
    Math.min(...primariesChange(colorimetry, SPACES[name]).flat()) >= WITHIN_GAMUT;
  return { colorSpace: (['srgb', 'display-p3'] as const).find(holds) ?? 'rec2020', colorimetry };
}
