import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { throughSrgbCurve } from '../srgb-curve.js';
import { type BilateralGrid, GRID, surroundingsOf } from '../surroundings/surroundings.js';
import clarityWgsl from './clarity.wgsl';
import endsWgsl from './ends.wgsl';
import lightAndShadeWgsl from './light-and-shade.wgsl';

/** With both sliders pulled towards the middle, the middle tones keep 0.44 of their slope. */
const LARGEST_SHIFT = 1.5;
/** In the middle tones, detail grows to 2.5 times its contrast, or shrinks to a fifth. */
const CLARITY = { more: 6, less: 3.2 };

const LOCAL = { constants: GRID, keepsAlpha: true, keepsGray: true, cost: 60 };

const lightAndShade = definePointwise<BilateralGrid & { shadows: number; highlights: number }>({
  ...LOCAL,
  name: 'tone',
  wgsl: lightAndShadeWgsl,
});

const moveEnds = definePointwise<{ recovery: number; whites: number; blacks: number }>({
  name: 'tone: ends',
  wgsl: endsWgsl,
  keepsAlpha: true,
  keepsGray: true,
  byColorAlone: true,
  cost: 12,
});

const clarify = definePointwise<BilateralGrid & { strength: number }>({ ...LOCAL, name: 'clarity', wgsl: clarityWgsl });

export type Tones = Readonly<Record<'highlights' | 'shadows' | 'whites' | 'blacks', number>>;

export function applyTones(image: ImageNode, { highlights, shadows, whites, blacks }: Tones): ImageNode {
  if (!(highlights || shadows || whites || blacks)) return image;
  const shifts = { shadows: LARGEST_SHIFT * shadows, highlights: LARGEST_SHIFT * highlights };
  const ends = { recovery: Math.max(0, -highlights), whites, blacks };
  // Both steps run whichever sliders are set, so that moving another one compiles nothing.
  return throughSrgbCurve(image, (it) =>
    moveEnds(lightAndShade(it, { ...surroundingsOf(it, 'luma'), ...shifts }), ends),
  );
}

export function applyClarity(image: ImageNode, { amount }: { amount: number }): ImageNode {
  if (amount === 0) return image;
  const strength = amount * (amount > 0 ? CLARITY.more : CLARITY.less);
  return throughSrgbCurve(image, (it) => clarify(it, { ...surroundingsOf(it, 'luma'), strength }));
}
