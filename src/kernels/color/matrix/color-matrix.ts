import type { Matrix } from '../../../core/parameters.js';
import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import { wholeWeights } from '../../../kernel-kit/image/fixed-point.js';
import colorMatrixWgsl from './color-matrix.wgsl';
import scaleColorWgsl from './scale-color.wgsl';

/** On the CPU, bytes are weighed in these steps, which moves a result by less than a tenth of a level. */
const WHOLE_ONE = 2 ** 13;
const LARGEST_WHOLE = 3.99;

/** `matrix` has a row of `[r, g, b, offset]` for each of red, green and blue. `name` is what plans call the step. */
export function applyColorMatrix(image: ImageNode, name: string, matrix: Matrix): ImageNode {
  const gray = areAlike(image.type.gray ? matrix.map(([r, g, b, offset]) => [r + g + b, offset]) : matrix);
  // Rows that are equal only on paper could round to different levels.
  const rows = gray ? matrix.map(() => matrix[0]) : matrix;
  const columns = [0, 1, 2, 3].flatMap((column) => [...rows.map((row) => row[column]), 0]);
  return pointwiseNode(
    image,
    {
      name,
      wgsl: colorMatrixWgsl,
      bindings: { columns },
      keepsAlpha: true,
      cpu: (tile) => ({ entry: 'colorMatrix', args: [tile.read(Float32Array.from(rows.flat()))] }),
      cpuBytes: fitsWholeNumbers(rows)
        ? (tile) => ({ entry: 'colorMatrixBytes', args: [tile.read(wholeRows(rows))] })
        : undefined,
    },
    { gray },
  );
}

/** c × scale + offset: a third of a matrix's arithmetic, which a long run of steps is bound by. */
export function scaleColor(image: ImageNode, name: string, scale: number, offset: number): ImageNode {
  return pointwiseNode(image, {
    name,
    wgsl: scaleColorWgsl,
    bindings: { line: { scale, offset } },
    perChannel: true,
    cost: 1,
    cpu: () => ({ entry: 'scaleColor', args: [scale, offset] }),
    cpuBytes: scale === -1 && offset === 1 ? () => ({ entry: 'invertBytes', args: [] }) : undefined,
  });
}

function fitsWholeNumbers(rows: Matrix): boolean {
  return rows.every((row) => row.every((entry) => Math.abs(entry) <= LARGEST_WHOLE));
}

/** See `colorMatrixBytes` for the layout. The offsets have the half that rounds the results. */
function wholeRows(rows: Matrix): Int32Array {
  return Int32Array.from(
    rows.flatMap(([red, green, blue, offset]) => [
      ...new Int32Array(wholeWeights([red, blue, green], WHOLE_ONE).buffer),
      Math.round((255 * offset + 0.5) * WHOLE_ONE),
    ]),
  );
}

function areAlike(rows: Matrix): boolean {
  return rows.every((row) => row.every((entry, i) => Math.abs(entry - rows[0][i]) < 1e-7));
}
