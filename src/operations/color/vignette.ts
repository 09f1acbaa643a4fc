import { color } from '../../core/color.js';
import { colorIn } from '../../core/color-spaces.js';
import { number } from '../../core/parameters.js';
import { colorimetryOf } from '../../graph/types.js';
import { applyVignette } from '../../kernels/color/vignette/vignette.js';
import { defineOperation } from '../operation.js';

export const vignette = defineOperation({
  summary: 'Darkens the corners, or fades them to a colour.',
  details:
    "Let d be a pixel's distance from the centre, on ellipses of the image's shape, with 1 at the corners. The colour's " +
    'share is amount × its alpha × smoothstep(radius, radius + feather, d).',
  parameters: {
    amount: number(0, 1, "The colour's share where the effect is full.").in('%').default(0.5),
    radius: number(0, 1, 'Where it starts: 0 is the centre, and 1 the corners.').in('%').default(0.4),
    feather: number(0.01, 2, 'How much further out it is full.').in('%').default(0.6),
    color: color('What the corners fade to.').default('black'),
  },
  bare: 'amount',
  example: { amount: 0.8 },
  lower: (image, { amount, radius, feather, color }) =>
    applyVignette(image, colorIn(color, colorimetryOf(image.type)), { radius, feather, strength: amount * color[3] }),
});
