// He, Sun and Tang's guided filter. In each window, each channel is fitted by a line in the guide's values; a pixel then
// takes the mean of the lines of the windows that hold it. It is box means with steps between, all in floats.
import type { Border } from '../../../core/border.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { combineColors } from '../../arithmetic/combine/combine.js';
import { finiteFloats } from '../../color/floats/floats.js';
import { boxMean } from '../box/box.js';
import fitWgsl from './fit.wgsl';
import ownSlopeWgsl from './own-slope.wgsl';
import slopeWgsl from './slope.wgsl';
import subtractProductWgsl from './subtract-product.wgsl';

const name = 'guidedFilter';

// A mean is the main input of the step after it, so that the CPU computes the two tile by tile.
const subtractProduct = definePointwise<{ first: ImageNode; second: ImageNode }>({
  name,
  wgsl: subtractProductWgsl,
  cpu: wasm.subtractProduct,
  keepsGray: true,
  result: () => ({ opaque: true }),
});

const KEEPS_FACTS = { name, keepsAlpha: true, keepsGray: true };

const slopeOf = definePointwise<{ variance: ImageNode; epsilon: number }>({
  ...KEEPS_FACTS,
  wgsl: slopeWgsl,
  cpu: wasm.guidedSlope,
});

const ownSlopeOf = definePointwise<{ epsilon: number }>({ ...KEEPS_FACTS, wgsl: ownSlopeWgsl, cpu: wasm.ownSlope });

const applyLine = definePointwise<{ slope: ImageNode; guide: ImageNode; intercept: ImageNode }>({
  ...KEEPS_FACTS,
  wgsl: fitWgsl,
  cpu: wasm.guidedFit,
});

export interface Guiding {
  readonly radius: number;
  readonly epsilon: number;
  /** Without one, each channel guides itself. */
  readonly guide?: ImageNode;
  readonly border: Border;
}

export function filterGuided(image: ImageNode, { radius, epsilon, guide, border }: Guiding): ImageNode {
  const meanOf = (node: ImageNode): ImageNode => boxMean(node, { radius, border }, name);
  const values = finiteFloats(image, 'color');
  const guides = guide ? finiteFloats(guide, 'luma') : values;
  const meanValue = meanOf(values);
  const meanGuide = guide ? meanOf(guides) : meanValue;
  const covarianceOf = (node: ImageNode, mean: ImageNode): ImageNode =>
    subtractProduct(meanOf(combineColors(node, guides, 'multiply')), { first: mean, second: meanGuide });
  const variance = covarianceOf(guides, meanGuide);
  const slope = guide
    ? slopeOf(covarianceOf(values, meanValue), { variance, epsilon })
    : ownSlopeOf(variance, { epsilon });
  const intercept = subtractProduct(meanValue, { first: slope, second: meanGuide });
  return applyLine(image, { slope: meanOf(slope), guide: guide ? guides : image, intercept: meanOf(intercept) });
}
