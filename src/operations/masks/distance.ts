import { distanceToBackground } from '../../kernels/vision/distance/distance.js';
import { defineOperation } from '../operation.js';

export const distance = defineOperation({
  summary: "Gives each pixel's distance to a mask's nearest background pixel.",
  details:
    'The result is an opaque grey `f32` image of exact Euclidean distances, in pixels, so scale it before saving it in ' +
    '8 bits, as the picture here is. The foreground is where luma × alpha is over ½. Outside the image is not background, and with no background ' +
    'at all every distance is Infinity. See [edges, masks and regions](../guides/regions.md#distances).',
  parameters: {},
  example: {},
  onDemand: () => ({ format: 'f32' }),
  lower: distanceToBackground,
});
