import { preimage } from '../../test/reference/operations/warps.js';
import { mixRow, resizeRow } from '../lib/spot-rows.mjs';

const PERSPECTIVE = [
  [1.1, 0.2, -30],
  [-0.15, 1.1, 40],
  [0.00001, 0.00002, 1],
];

/** `sourceOf(source, x, y)` is a position in the source, which is interpolated linearly. */
function moveRow(name, step, sourceOf) {
  const sharesOf = (at) => [0, 1].map((i) => [Math.floor(at) + i, 1 - Math.abs(Math.floor(at) + i - at)]);
  return mixRow({ name, steps: [step], sharesAt: (source, _, x, y) => sourceOf(source, x, y).map(sharesOf) });
}

export default [
  resizeRow('Lanczos to a quarter', 1 / 4, 'lanczos3'),
  resizeRow('Lanczos to 0.7', 0.7, 'lanczos3'),
  resizeRow('Lanczos to a thirtieth', 1 / 30, 'lanczos3'),
  resizeRow('bicubic to 1.3', 1.3, 'bicubic'),
  resizeRow('bilinear to a sixth, not antialiased', 1 / 6, 'bilinear', false),
  moveRow('flip', { op: 'flip', axis: 'horizontal' }, ({ width }, x, y) => [width - 1 - x, y]),
  moveRow('rotate 90', { op: 'rotate', degrees: 90 }, ({ height }, x, y) => [y, height - 1 - x]),
  moveRow('perspective warp', { op: 'warp', matrix: PERSPECTIVE }, (_, x, y) => preimage(PERSPECTIVE, x, y)),
];
