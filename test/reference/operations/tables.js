import { cubeText, randomTable } from '../../support/cube.js';
import { mapColors } from '../image.js';

/** A cubic Hermite spline with Fritsch and Butland's slopes, level past its ends. */
function curveAt(unsorted, x) {
  const points = unsorted.toSorted((a, b) => a[0] - b[0]);
  const next = points.findIndex(([px]) => px > x);
  if (next <= 0) return points.at(next)[1];
  const width = (i) => points[i + 1][0] - points[i][0];
  const secant = (i) => (points[i + 1][1] - points[i][1]) / width(i);
  const slope = (i) => {
    if (i === 0 || i === points.length - 1) return secant(Math.max(0, i - 1));
    const [before, after] = [secant(i - 1), secant(i)];
    const share = (width(i - 1) + 2 * width(i)) / (3 * (width(i - 1) + width(i)));
    return before * after > 0 ? (before * after) / (share * after + (1 - share) * before) : 0;
  };
  const h = width(next - 1);
  const t = (x - points[next - 1][0]) / h;
  return (
    (2 * t ** 3 - 3 * t ** 2 + 1) * points[next - 1][1] +
    (t ** 3 - 2 * t ** 2 + t) * h * slope(next - 1) +
    (3 * t ** 2 - 2 * t ** 3) * points[next][1] +
    (t ** 3 - t ** 2) * h * slope(next)
  );
}

const pairs = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));

export const curves = {
  cases: [
    { points: pairs(0, 0.05, 0.3, 0.2, 0.6, 0.8, 1, 1) },
    { points: pairs(0.9, 1, 0.1, 0), red: pairs(0.2, 0.1, 0.4, 0.9, 0.5, 0.9, 0.8, 0.3), blue: pairs(0, 1, 1, 0) },
    {},
  ],
  reference: (image, { points, red, green, blue }) =>
    mapColors(image, (color) =>
      color.map((c, i) => [[red, green, blue][i], points].reduce((x, curve) => (curve ? curveAt(curve, x) : x), c)),
    ),
};

function locate({ size, low, high }, value) {
  const place = Math.min(1, Math.max(0, (value - low) / (high - low))) * (size - 1);
  const index = Math.min(size - 2, Math.floor(place));
  return { index, share: place - index };
}

function throughCurves(curves, color) {
  return color.map((c, i) => {
    const { index, share } = locate(curves, c);
    return curves.rows[index][i] * (1 - share) + curves.rows[index + 1][i] * share;
  });
}

function throughCube(cube, color) {
  const axes = color.map((c, i) => ({ ...locate(cube, c), stride: cube.size ** i }));
  let row = axes.reduce((total, { index, stride }) => total + index * stride, 0);
  let result = cube.rows[row];
  for (const { share, stride } of axes.sort((a, b) => b.share - a.share)) {
    result = result.map((c, i) => c + share * (cube.rows[row + stride][i] - cube.rows[row][i]));
    row += stride;
  }
  return result;
}

function withTable(parts, parameters) {
  const table = randomTable(parts);
  return async ({ kiln }) => ({
    parameters: { ...parameters, table: await kiln.openLut(Buffer.from(cubeText(table))) },
    forReference: { ...parameters, table },
  });
}

export const lut = {
  cases: [
    withTable({ cube: { size: 5 } }),
    withTable({ curves: { size: 7, low: 0.1, high: 0.9 }, cube: { size: 2, low: -0.5, high: 1.5 } }, { amount: 0.6 }),
    withTable({ curves: { size: 2 } }),
  ],
  reference: (image, { table: { curves, cube }, amount = 1 }) =>
    mapColors(image, (color) => {
      const shaped = curves ? throughCurves(curves, color) : color;
      return (cube ? throughCube(cube, shaped) : shaped).map((c, i) => color[i] + (c - color[i]) * amount);
    }),
};
