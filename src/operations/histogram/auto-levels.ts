import { choice, number } from '../../core/parameters.js';
import { stretchLevels } from '../../kernels/histogram/auto-levels/auto-levels.js';
import { followScene } from '../../kernels/temporal/follow-scene/follow-scene.js';
import { defineOperation, smoothMs } from '../operation.js';

export const autoLevels = defineOperation({
  summary: 'Stretches the levels in use to the whole range.',
  details:
    '(c − low) / (high − low), where low and high are the extreme levels that are left when floor(clip × N) of the N ' +
    'visible pixels are set aside at each end. A channel with one level left is not changed.',
  parameters: {
    clip: number(0, 0.49, 'The share of pixels that may become black, and as many white.').in('%').default(0.001),
    mode: choice(
      ['channels', 'luma'],
      "channels stretches each apart, which removes a cast; luma stretches all alike, by luma's range.",
    ).default('channels'),
    smoothMs,
  },
  bare: 'clip',
  example: { mode: 'luma' },
  lower: (image, { clip, mode }) => stretchLevels(image, clip, mode === 'luma'),
  lowerFrame: (image, { clip, mode, smoothMs }, state) =>
    stretchLevels(image, clip, mode === 'luma', followScene('autoLevels', image, smoothMs, state)),
});
