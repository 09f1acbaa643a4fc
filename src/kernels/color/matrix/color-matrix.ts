import { MATRIX_WEIGHT_BITS } from '../../../core/abi.js';
import type { Matrix } from '../../../core/matrix.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { wholeWeights } from '../../../kernel-kit/image/fixed-point.js';
import colorMatrixWgsl from './color-matrix.wgsl';
import scaleColorWgsl from './scale-color.wgsl';

const WHOLE_ONE = 2 ** MATRIX_WEIGHT_BITS;
const LARGEST_WHOLE = 3.99;

const colorMatrix = definePointwise<{ columns: readonly number[]; rows: Matrix; makesGray: boolean }>({
  name: 'colorMatrix',
  wgsl: colorMatrixWgsl,
  keepsAlpha: true,
  byColorAlone: true,
  result: (_, { makesGray }) => ({ gray: makesGray }),
  cpu: ({ rows }, tile) => wasm.colorMatrix({ rows: tile.read(Float32Array.from(rows.flat())) }),
  cpuBytes({ rows }) {
    if (!fitsWholeNumbers(rows)) return undefined;
    let words: Int32Array | undefined;
    return (views, tile) => {
      words ??= wholeRows(rows);
      return wasm.colorMatrixBytes({ rows: tile.read(words), ...views });
    };
  },
});

/** `matrix` has a row of `[r, g, b, offset]` for each of red, green and blue. `name` is what plans call the step. */
export function applyColorMatrix(image: ImageNode, name: string, matrix: Matrix): ImageNode {
  const makesGray = areAlike(image.type.gray ? matrix.map(([r, g, b, offset]) => [r + g + b, offset]) : matrix);
  // Rows that are equal only on paper could round to different levels.
  const rows = makesGray ? matrix.map(() => matrix[0]) : matrix;
  const columns: number[] = [];
  for (let i = 0; i < 4; i++) columns.push(rows[0][i], rows[1][i], rows[2][i], 0);
  return colorMatrix(image, { columns, rows, makesGray }, name);
}

/** c × scale + offset: a third of a matrix's arithmetic, which a long run of steps is bound by. */
export const scaleColor = definePointwise<{ scale: number; offset: number }>({
  name: 'scaleColor',
  wgsl: scaleColorWgsl,
  perChannel: true,
  keepsGray: true,
  cost: 1,
  cpu: wasm.scaleColor,
  cpuBytes: ({ scale, offset }) => (scale === -1 && offset === 1 ? wasm.invertBytes : undefined),
});

function fitsWholeNumbers(rows: Matrix): boolean {
  return rows.every((row) => row.every((entry) => Math.abs(entry) <= LARGEST_WHOLE));
}

/** See `colorMatrixBytes` for the layout. The offsets have the half that rounds the results. */
function wholeRows(rows: Matrix): Int32Array {
  const words = new Int32Array(3 * rows.length);
  const halves = new Int16Array(words.buffer);
  for (const [i, [red, green, blue, offset]] of rows.entries()) {
    halves.set(wholeWeights([red, blue, green], WHOLE_ONE), 6 * i);
    words[3 * i + 2] = Math.round((255 * offset + 0.5) * WHOLE_ONE);
  }
  return words;
}

function areAlike(rows: Matrix): boolean {
  return rows.every((row) => row.every((entry, i) => Math.abs(entry - rows[0][i]) < 1e-7));
}
