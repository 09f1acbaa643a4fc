import { imageRow } from '../lib/image-row.mjs';
import { rankRow } from '../lib/spot-rows.mjs';

export default [
  rankRow('median', 1),
  rankRow('median', 2),
  rankRow('median', 5),
  rankRow('median', 10),
  rankRow('dilate', 1),
  rankRow('dilate', 5),
  rankRow('erode', 50),
  imageRow({ name: 'bilateral 9×9', steps: [{ op: 'bilateral', radius: 4 }], reach: 4 }),
  imageRow({
    name: 'adaptiveThreshold 31×31',
    steps: [{ op: 'adaptiveThreshold', radius: 15, offset: 0.02 }],
    reach: 15,
  }),
  imageRow({ name: 'sharpen', steps: [{ op: 'sharpen' }], reach: 3 }),
  imageRow({ name: 'sobel', steps: [{ op: 'sobel' }], reach: 1 }),
];
