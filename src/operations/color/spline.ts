import type { Matrix } from '../../core/matrix.js';

/**
 * `count` even samples, from the first point to the last, of a smooth curve through points in order of x. It is a
 * monotone cubic (Fritsch and Butland's): between two points it never overshoots them, as a natural spline does.
 */
export function sampleSpline(points: Matrix, count: number): Float32Array {
  const widths = points.slice(1).map(([x], i) => x - points[i][0]);
  const secants = widths.map((width, i) => (points[i + 1][1] - points[i][1]) / width);
  const slopes = points.map((_, i) => {
    const [before = secants[i], after = secants[i - 1]] = [secants[i - 1], secants[i]];
    if (before * after <= 0) return 0;
    if (before === after) return before;
    const [beforeWeight, afterWeight] = [2 * widths[i] + widths[i - 1], widths[i] + 2 * widths[i - 1]];
    return (beforeWeight + afterWeight) / (beforeWeight / before + afterWeight / after);
  });

  const [first, last] = [points[0][0], points[points.length - 1][0]];
  const samples = new Float32Array(count);
  for (let sample = 0, i = 0; sample < count; sample++) {
    const x = first + ((last - first) * sample) / (count - 1);
    while (i < widths.length - 1 && x > points[i + 1][0]) i++;
    const along = x - points[i][0];
    const t = along / widths[i];
    const bend = (1 - t) * (slopes[i] - secants[i]) - t * (slopes[i + 1] - secants[i]);
    samples[sample] = points[i][1] + along * (secants[i] + (1 - t) * bend);
  }
  return samples;
}
