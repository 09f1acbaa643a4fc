import type { Matrix } from '../../core/parameters.js';
import { type ImageNode, pointwiseNode } from '../../graph/nodes.js';
import colorMatrixWgsl from './color-matrix.wgsl';

/** `matrix` has a row of `[r, g, b, offset]` for each of red, green and blue. `name` is what plans call the step. */
export function applyColorMatrix(image: ImageNode, name: string, matrix: Matrix): ImageNode {
  const [red, green, blue] = matrix;
  return pointwiseNode(
    image,
    {
      name,
      wgsl: colorMatrixWgsl,
      bindings: { rows: { red, green, blue } },
      cpu: (tile) => ({ entry: 'colorMatrix', args: [tile.read(Float32Array.from(matrix.flat()))] }),
    },
    { gray: areAlike(image.type.gray ? matrix.map(([r, g, b, offset]) => [r + g + b, offset]) : matrix) },
  );
}

function areAlike(rows: Matrix): boolean {
  return rows.every((row) => row.every((entry, i) => Math.abs(entry - rows[0][i]) < 1e-7));
}
