import { choice, integer } from '../../core/parameters.js';
import { LARGEST_EXTREME_RADIUS, SHAPES, windowExtreme } from '../../kernels/filter/extreme/extreme.js';
import { LARGEST_MEDIAN_RADIUS, windowMedian } from '../../kernels/filter/median/median.js';
import { unchanged } from '../../kernels/geometry/gather/gather.js';
import { border, defineOperation, radiusUpTo } from '../operation.js';

const details = 'Red, green, blue and alpha are each ranked on their own, and the result is exact.';

const windowUpTo = (largest: number) => ({
  radius: integer(0, largest, 'The window is 2 × radius + 1 pixels wide.').in('px'),
  border,
});

export const median = defineOperation({
  summary: 'Takes the median of a square window, which removes specks and keeps edges.',
  details,
  parameters: windowUpTo(LARGEST_MEDIAN_RADIUS),
  bare: 'radius',
  example: { radius: 4 },
  radius: radiusUpTo(100),
  lower: (image, { radius, border }) => (radius ? windowMedian(image, { radius, border }) : unchanged(image, 'median')),
});

const extreme = (name: 'erode' | 'dilate', summary: string) =>
  defineOperation({
    summary,
    details,
    parameters: {
      ...windowUpTo(LARGEST_EXTREME_RADIUS),
      shape: choice(SHAPES, 'A cross is the middle row and column, and a disc has dx² + dy² ≤ radius².').default(
        'square',
      ),
    },
    bare: 'radius',
    example: { radius: 3 },
    radius: radiusUpTo(1000),
    lower: (image, window) => (window.radius ? windowExtreme(image, name, window) : unchanged(image, name)),
  });

export const erode = extreme('erode', 'Takes the minimum of a window, so that dark shapes grow.');

export const dilate = extreme('dilate', 'Takes the maximum of a window, so that bright shapes grow.');
