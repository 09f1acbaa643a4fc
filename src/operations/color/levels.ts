import { invalidParameter, number } from '../../core/parameters.js';
import { applyPowerCurve } from '../../kernels/color/tone/tone.js';
import { defineOperation } from '../operation.js';

/** Finer than a 16-bit level. */
const NARROWEST = 1e-6;

export const levels = defineOperation({
  summary: 'Sets the black and white points, and bends the midtones.',
  details: '((c − black) / (white − black))^(1 / gamma), where a negative base counts as 0.',
  parameters: {
    black: number(-10, 10, 'The value that becomes black. The scale is 0..1, not 0..255.').in('%').default(0),
    white: number(-10, 10, 'The value that becomes white.').in('%').default(1),
    gamma: number(0.01, 100, 'Above 1 lightens, and below 1 darkens.').default(1),
  },
  bare: 'black',
  example: { black: 0.2, white: 0.85, gamma: 1.2 },
  lower(image, { black, white, gamma }) {
    if (Math.abs(white - black) < NARROWEST) throw invalidParameter('levels', 'white', 'different from black', white);
    return applyPowerCurve(image, 'levels', black, white, gamma);
  },
});
