// Kernels across their parameters and on awkward frames, to show any cliff between the usual rows.

import { sidesOf } from '../lib/frames.mjs';
import { framesFor } from '../lib/rig.mjs';
import { chosen, rowsNamed } from '../lib/rows.mjs';
import { boxRow, gaussianRow, rankRow, resizeRow } from '../lib/spot-rows.mjs';

const sweep = (group, values, rowFor) => values.map((value) => ({ ...rowFor(value), group, value }));

const PARAMETER_ROWS = [
  ...sweep('Gaussian, σ', [0.5, 1, 2, 3, 5, 8, 9, 13, 20, 50, 100, 200], gaussianRow),
  ...sweep('box, radius', [1, 2, 4, 8, 15, 60, 200, 500], boxRow),
  ...sweep('dilate, radius', [1, 2, 3, 5, 10, 25, 100], (radius) => rankRow('dilate', radius)),
  ...sweep('median, radius', [1, 2, 3, 4, 5, 7, 10], (radius) => rankRow('median', radius)),
  ...sweep('Lanczos, scale', [0.02, 0.1, 0.25, 0.33, 0.5, 0.75, 0.99, 1.5], (scale) =>
    resizeRow(`Lanczos to ${scale}`, scale, 'lanczos3'),
  ),
];

const SHAPE_ROWS = ['saturate', 'blur 3×3', 'gaussian σ 3', 'box 15', 'median 3×3', 'Lanczos to a quarter', 'equalize'];

export default async function* sweeps(options, rig) {
  const shapeRows = (await rowsNamed(SHAPE_ROWS)).map((row) => ({ ...row, group: 'awkward' }));
  for (const [size, frame] of framesFor(options, [[rig.device ? '8k' : '1080p', 'noise']])) {
    const [width, height] = sidesOf(size);
    for (const [rows, ...place] of [
      [[...PARAMETER_ROWS, ...shapeRows], size, frame],
      [shapeRows, `${width - 1}x${height + 1}`, frame],
      [shapeRows, size, 'translucent'],
    ]) {
      let stage;
      for (const row of chosen(rows, options)) {
        stage ??= await rig.stage(...place);
        yield { ...(await rig.time(row, stage)).entry, value: row.value };
      }
    }
  }
}
