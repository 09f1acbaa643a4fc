import { invert } from '../../../core/matrix.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { conesFrom } from '../oklab.js';
import { throughSrgbCurve } from '../srgb-curve.js';
import colorMixerWgsl from './color-mixer.wgsl';

/** In Oklab's degrees. They are those of sRGB's pure colours, with orange at #ff8000 and purple at #8000ff. */
const HUES = { red: 29, orange: 53, yellow: 110, green: 142, aqua: 195, blue: 264, purple: 294, magenta: 328 };
const LARGEST_TURN = Math.PI / 6;
const LARGEST_LIGHTENING = 0.3;

const mixColors = definePointwise<Record<'toCones' | 'fromCones' | 'sectors' | 'settings', number[]>>({
  name: 'colorMixer',
  wgsl: colorMixerWgsl,
  keepsAlpha: true,
  byColorAlone: true,
  cost: 160,
});

type Hue = keyof typeof HUES;

/** Each hue has its turn, saturation and lightness, from −1 to 1. */
export function applyColorMixer(image: ImageNode, mixer: Readonly<Record<Hue, readonly number[]>>): ImageNode {
  const settings = Object.keys(HUES).flatMap((name) => {
    const [turn, saturation, lightness] = mixer[name as Hue];
    return [Math.tan((LARGEST_TURN * turn) / 2), saturation, LARGEST_LIGHTENING * lightness];
  });
  if (image.type.gray || !settings.some(Boolean)) return image;
  const directions = Object.values(HUES).map((hue) => [Math.cos, Math.sin].map((it) => it((hue * Math.PI) / 180)));
  const sectors = directions.flatMap((it, i) => [...it, ...directions[(i + 1) % directions.length]]);
  const toCones = conesFrom(colorimetryOf(image.type));
  const values = { toCones: toCones.flat(), fromCones: invert(toCones).flat(), sectors, settings };
  return throughSrgbCurve(image, (it) => mixColors(it, values));
}
