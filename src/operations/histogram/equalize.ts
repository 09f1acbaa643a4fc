import { choice } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { TableSmoothing } from '../../kernels/histogram/count/from-counts.js';
import { countHistogram, levelCount } from '../../kernels/histogram/count/histogram.js';
import { applyLevelMap, equalizationMap } from '../../kernels/histogram/equalize/equalize.js';
import { followScene } from '../../kernels/temporal/follow-scene/follow-scene.js';
import { defineOperation, smoothMs } from '../operation.js';

export const equalize = defineOperation({
  summary: 'Spreads the levels out, so that each is used about as much.',
  details:
    'With cdf the running count of the N visible pixels, `stretch` maps a level v to ' +
    '`round(255 (cdf[v] − cdf[first]) / (N − cdf[first]))`, where first is the lowest level in use, and leaves a channel ' +
    'with one level alone. `cdf` maps it to `floor(255 cdf[v] / N)`. Deeper images have 65,536 levels.',
  parameters: {
    method: choice(['stretch', 'cdf'], "stretch is OpenCV's, and makes the darkest level black.").default('stretch'),
    mode: choice(['channels', 'luma'], 'Map red, green and blue apart, or shift all by luma.').default('channels'),
    smoothMs,
  },
  bare: 'method',
  example: { mode: 'luma' },
  lower: (image, values) => spreadLevels(image, values),
  lowerFrame: (image, values, state) =>
    spreadLevels(image, values, followScene('equalize', image, values.smoothMs, state)),
});

function spreadLevels(
  image: ImageNode,
  { method, mode }: Record<'method' | 'mode', string>,
  smooth?: TableSmoothing,
): ImageNode {
  const levels = levelCount(image.type.format);
  const counts = countHistogram(image, mode === 'luma' ? ['luma'] : ['red', 'green', 'blue'], levels);
  const map = equalizationMap(counts, levels, method === 'stretch');
  return applyLevelMap(image, smooth?.(counts, map) ?? map, mode === 'luma');
}
