import { number } from '../../core/parameters.js';
import { applyColorMatrix } from '../../kernels/color/matrix/color-matrix.js';
import { defineOperation } from '../operation.js';

// CSS Filter Effects gives the matrix as GRAY + cos × (identity − GRAY) + sin × QUARTER_TURN.
const GRAY = [0.213, 0.715, 0.072];
const QUARTER_TURN = [
  [-0.213, -0.715, 0.928],
  [0.143, 0.14, -0.283],
  [-0.787, 0.715, 0.072],
];

export const hueRotate = defineOperation({
  summary: 'Turns every hue round the colour wheel.',
  details: "The matrix is that of CSS's `hue-rotate()`.",
  parameters: { degrees: number(-1e6, 1e6, 'Positive turns red towards yellow.').in('deg') },
  bare: 'degrees',
  example: { degrees: 120 },
  lower(image, { degrees }) {
    const angle = (degrees * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const rows = QUARTER_TURN.map((turn, row) => [
      ...GRAY.map((gray, column) => gray + cos * (Number(row === column) - gray) + sin * turn[column]),
      0,
    ]);
    return applyColorMatrix(image, 'hueRotate', rows);
  },
});
