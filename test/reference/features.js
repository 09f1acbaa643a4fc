// Template matching and corners, on a plane: { width, height, values }, with a float64 for each pixel.
import { fromPixels, luma } from './image.js';

export function lumaPlane(pixels) {
  const { width, height, data } = fromPixels(pixels.rgba ?? pixels);
  const values = Float64Array.from({ length: width * height }, (_, i) => luma(data.subarray(4 * i, 4 * i + 3)));
  return { width, height, values };
}

/** The correlation coefficient of the template and the window at (x, y), or 0 where either is flat. */
export function scoreAt(image, template, x, y) {
  const own = template.values;
  const window = own.map(
    (_, i) => image.values[(y + Math.floor(i / template.width)) * image.width + x + (i % template.width)],
  );
  if ([own, window].some((values) => values.every((it) => it === values[0]))) return 0;
  const [a, b] = [own, window].map((values) => {
    const mean = values.reduce((sum, it) => sum + it) / values.length;
    return values.map((it) => it - mean);
  });
  const dot = (one, other) => one.reduce((sum, it, i) => sum + it * other[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The smaller eigenvalue at each pixel. The pixels are mirrored at the edge, and then so are the gradients. */
export function cornerStrengths({ width, height, values }) {
  const mirrored = (index, size) => Math.max(0, size - 1 - Math.abs(size - 1 - Math.abs(index)));
  const sumRound = (plane, weightOf) =>
    plane.map((_, at) => {
      let sum = 0;
      for (const j of [-1, 0, 1]) {
        for (const i of [-1, 0, 1]) {
          sum +=
            weightOf(i, j) *
            plane[mirrored(Math.floor(at / width) + j, height) * width + mirrored((at % width) + i, width)];
        }
      }
      return sum;
    });
  const dx = sumRound(values, (i, j) => i * (2 - Math.abs(j)));
  const dy = sumRound(values, (i, j) => j * (2 - Math.abs(i)));
  const blockOf = (a, b) =>
    sumRound(
      a.map((it, at) => it * b[at]),
      () => 1,
    );
  const [xx, xy, yy] = [blockOf(dx, dx), blockOf(dx, dy), blockOf(dy, dy)];
  return xx.map((_, at) => (xx[at] + yy[at]) / 2 - Math.hypot((xx[at] - yy[at]) / 2, xy[at]));
}

export function goodCorners(plane, { count = 1000, quality = 0.01, minDistance = 10 } = {}) {
  const { width, height } = plane;
  const strengths = cornerStrengths(plane);
  const threshold = quality * strengths.reduce((a, b) => Math.max(a, b));
  const around = [-width, 0, width].flatMap((row) => [row - 1, row, row + 1]);
  const isInner = (at) => at % width > 0 && at % width < width - 1 && at > width && at < width * (height - 1);
  const peaks = [...strengths.keys()].filter(
    (at) => isInner(at) && strengths[at] > threshold && around.every((step) => strengths[at + step] <= strengths[at]),
  );
  const corners = [];
  for (const at of peaks.sort((a, b) => strengths[b] - strengths[a])) {
    const [x, y] = [at % width, Math.floor(at / width)];
    if (corners.every(([u, v]) => Math.hypot(u - x, v - y) >= minDistance)) corners.push([x, y]);
  }
  return corners.slice(0, count);
}
