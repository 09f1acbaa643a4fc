import { imageRow } from '../lib/image-row.mjs';

const windowRow = (op, radius, target) =>
  imageRow({ name: `${op} ${2 * radius + 1}×${2 * radius + 1}`, steps: [{ op, radius }], reach: radius, target });

export default [
  windowRow('median', 1, { ms: 0.504 }),
  windowRow('median', 2),
  windowRow('median', 10),
  windowRow('dilate', 1, { ms: 0.181 }),
  windowRow('dilate', 5),
  windowRow('erode', 50),
  windowRow('bilateral', 4),
  imageRow({
    name: 'adaptiveThreshold 31×31',
    steps: [{ op: 'adaptiveThreshold', radius: 15, offset: 0.02 }],
    reach: 15,
  }),
  imageRow({ name: 'sharpen', steps: [{ op: 'sharpen' }], reach: 3 }),
  imageRow({ name: 'sobel', steps: [{ op: 'sobel' }], reach: 1 }),
];
