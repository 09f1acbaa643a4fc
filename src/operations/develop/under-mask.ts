import { color } from '../../core/color.js';
import { KilnError } from '../../core/errors.js';
import { boolean, invalidParameter, number, parseOptions, vector } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';
import { mixUnderMasks } from '../../kernels/develop/under-mask/under-mask.js';
import { resize } from '../geometry/resize.js';
import { checkGradients, GRADIENTS, NARROWEST } from '../gradients.js';
import { anotherImage, checkSameSize, innerSteps } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const underMask = defineOperation({
  summary: 'Applies steps only under a mask: a gradient, a range of luma or colour, or an image.',
  details: [
    "The result is the `mix` of the image and the steps' result, by `amount` times the product of the masks that are given.",
    'Each fades by smoothstep. The ranges look at the image before the steps, with luma cut to 0..1, and the distance of',
    'two colours is `√((ΔL / 2)² + (2.5 Δa)² + (2.5 Δb)²)` in Oklab. [Developing](../guides/developing.md#masks) has examples.',
  ].join(' '),
  parameters: {
    steps: innerSteps('They must keep the size.'),
    ...GRADIENTS,
    feather: number(0, 1, 'The share of the radius over which the ellipse fades.').in('%').default(0.5),
    luma: vector(2, 0, 1, 'The least and the most luma that are fully in.').in('%').optional(),
    color: color('Colours like this one are in.').optional(),
    tolerance: number(0, 1, 'The distance from `color` that is fully in.').in('%').default(0.1),
    softness: number(0, 1, 'How far past either range the mask fades.').in('%').default(0.1),
    image: anotherImage('White is in; black or transparent is out. It is stretched to fit.').optional(),
    invert: boolean('Applies the steps outside the mask.').default(false),
    amount: number(0, 1, 'Weakens the steps.').in('%').default(1),
  },
  bare: 'steps',
  example: { steps: [{ op: 'grayscale' }], radial: [0.5, 0.5, 0.35, 0.45], invert: true },
  onDemand: true,
  check(image, { steps, linear, radial, luma, color, image: drawn }) {
    checkSameSize('underMask', image, { "the steps' result": steps });
    if (!(linear || radial || luma || color || drawn)) {
      throw new KilnError('invalid-parameter', 'underMask: expected linear, radial, luma, color or image, got no mask');
    }
    checkGradients('underMask', { linear, radial });
    if (luma && luma[0] > luma[1]) throw invalidParameter('underMask', 'luma', 'the least and then the most', luma);
  },
  lower: (image, { steps, feather, softness, image: drawn, ...masks }) =>
    mixUnderMasks(image, steps, {
      ...masks,
      feather: Math.max(feather, NARROWEST),
      softness: Math.max(softness, NARROWEST),
      image: drawn && stretched(drawn, image.type),
    }),
});

function stretched(mask: ImageNode, { width, height }: Size): ImageNode {
  if (mask.type.width === width && mask.type.height === height) return mask;
  return resize.lower(
    mask,
    parseOptions('underMask', resize.parameters, { width, height, fit: 'fill', filter: 'bilinear' }),
  );
}
