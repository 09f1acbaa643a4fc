import { vector } from '../../core/parameters.js';
import { applyColorMixer } from '../../kernels/develop/color-mixer/color-mixer.js';
import { defineOperation } from '../operation.js';

const setting = vector(3, -1, 1, 'Hue, saturation and lightness.').in('%').default([0, 0, 0]);

export const colorMixer = defineOperation({
  summary: 'Changes the hue, saturation and lightness of eight colours, each by itself.',
  details: [
    'In Oklab, the colours lie at hues of 29°, 53°, 110°, 142°, 195°, 264°, 294° and 328°. A pixel between two, at angles α and β,',
    'blends their settings by `smoothstep(sin α / (sin α + sin β))`; a turn is blended as the tangent of its half.',
    'Hue 1 turns it 30° towards the next colour. Its chroma C is multiplied by 1 + saturation. Then L, a and b are multiplied by',
    '`1 + 0.3 lightness smoothstep(5 C / max(L, 0.2))`, so greys stay as they are.',
  ].join(' '),
  parameters: {
    red: setting,
    orange: setting,
    yellow: setting,
    green: setting,
    aqua: setting,
    blue: setting,
    purple: setting,
    magenta: setting,
  },
  example: { green: [-1, 0.3, 0], blue: [-0.6, 0.3, -0.5] },
  onDemand: true,
  lower: applyColorMixer,
});
