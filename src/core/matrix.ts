// Small matrices, as lists of rows.

export type Matrix = readonly (readonly number[])[];

export function diagonal(entries: readonly number[]): Matrix {
  return entries.map((entry, row) => entries.map((_, column) => (row === column ? entry : 0)));
}

export function dot(one: readonly number[], other: readonly number[]): number {
  return one.reduce((total, entry, i) => total + entry * other[i], 0);
}

export function multiply(left: Matrix, right: Matrix): Matrix {
  return left.map((row) =>
    right[0].map((_, column) =>
      dot(
        row,
        right.map((it) => it[column]),
      ),
    ),
  );
}

/** Of a 3×3 matrix: its inverse times its determinant. */
export function adjugate(matrix: Matrix): Matrix {
  const at = (row: number, column: number): number => matrix[row % 3][column % 3];
  return matrix.map((_, j) =>
    matrix.map((_, i) => at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1)),
  );
}

export function invert(matrix: Matrix): Matrix {
  const scaled = adjugate(matrix);
  const [[determinant]] = multiply(matrix, scaled);
  return scaled.map((row) => row.map((entry) => entry / determinant));
}
