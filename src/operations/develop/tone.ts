import { number } from '../../core/parameters.js';
import { applyClarity, applyTones } from '../../kernels/develop/tone/tone.js';
import { defineOperation } from '../operation.js';

export const tone = defineOperation({
  summary: 'Opens shadows and recovers highlights without halos, and moves the white and black ends.',
  details: [
    "With B the luma of a pixel's [surroundings](../guides/developing.md#surroundings), its tones are",
    '[shifted](../guides/developing.md#shifting-tones) by `1.5 (shadows (1 − B)³ + highlights B³)`.',
    'Then, with m the largest channel and e = max(m − 0.85, 0), negative `highlights` scale the colour so that m becomes',
    '`m + highlights e² / (e + 0.15)`, which brings values above 1 back. The colour is scaled by `1 + 0.2 whites min(m, 1)²`.',
    'Last, each c gains `0.12 blacks (1 − c)³`, times `c / (c + 0.15)` where `blacks` is negative.',
  ].join(' '),
  parameters: {
    highlights: number(-1, 1, 'Darkens or lightens the bright parts.').in('%').default(0),
    shadows: number(-1, 1, 'Darkens or lightens the dark parts.').in('%').default(0),
    whites: number(-1, 1, 'Moves white, from 0.8 to 1.2.').in('%').default(0),
    blacks: number(-1, 1, 'Deepens the darkest tones, or lifts black as far as 0.12.').in('%').default(0),
  },
  example: { highlights: -0.6, shadows: 0.7 },
  onDemand: true,
  lower: applyTones,
});

export const clarity = defineOperation({
  summary: 'Raises or lowers local contrast, and leaves strong edges as they are.',
  details: [
    "With L a pixel's luma and B that of its [surroundings](../guides/developing.md#surroundings), its tones are",
    '[shifted](../guides/developing.md#shifting-tones) by `6 amount (L − B)`, or by `3.2 amount (L − B)` for a negative amount.',
  ].join(' '),
  parameters: { amount: number(-1, 1, 'Below 0 it softens, as for skin.').in('%').default(0) },
  bare: 'amount',
  example: { amount: 0.8 },
  onDemand: true,
  lower: applyClarity,
});
