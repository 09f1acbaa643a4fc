import { isBounded } from '../../core/layout.js';
import { choice, invalidParameter, triple } from '../../core/parameters.js';
import { markRange } from '../../kernels/arithmetic/in-range/in-range.js';
import { defineOperation } from '../operation.js';

const COMPONENTS = { rgb: ['red', 'green', 'blue'], hsv: ['hue', 'saturation', 'value'] };

export const inRange = defineOperation({
  summary: 'White where a colour lies in a range, ends included, and black elsewhere.',
  details:
    "Hue is in degrees, and a grey's is 0; a range of hues whose `min` is above its `max` wraps through 0. " +
    'The rest are in 0..1, which only the levels of an `f32` image may leave. Alpha stays as it is.',
  parameters: {
    min: triple('The least of each component.'),
    max: triple('The greatest of each.'),
    space: choice(['rgb', 'hsv'], 'Red, green and blue, or hue, saturation and value.').default('rgb'),
  },
  example: { min: [330, 0.2, 0.3], max: [60, 1, 1], space: 'hsv' },
  onDemand: true,
  check(image, { min, max, space }) {
    // Either mistake would give a blank picture, and no sign of why.
    for (const [i, component] of COMPONENTS[space].entries()) {
      const top = component === 'hue' ? 360 : 1;
      const hasScale = isBounded(image.type.format) || (space === 'hsv' && i < 2);
      for (const [name, end] of Object.entries({ min: min[i], max: max[i] })) {
        if (hasScale && (end < 0 || end > top))
          throw invalidParameter('inRange', `the ${component} of ${name}`, `from 0 to ${top}`, end);
      }
      if (component !== 'hue' && min[i] > max[i])
        throw invalidParameter('inRange', `the ${component} of min`, `at most that of max, ${max[i]}`, min[i]);
    }
  },
  lower: (image, { min, max, space }) => markRange(image, space, min, max),
});
