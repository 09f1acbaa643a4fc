// The discrete Fourier transform in float64, of interleaved complex numbers in rows of `width`, straight from its sum.

/** exp(∓2πi k / length) for each k. */
function rootsOf(length, inverse) {
  const roots = new Float64Array(2 * length);
  for (let k = 0; k < length; k++) {
    const angle = ((inverse ? 2 : -2) * Math.PI * k) / length;
    roots[2 * k] = Math.cos(angle);
    roots[2 * k + 1] = Math.sin(angle);
  }
  return roots;
}

/** One frequency of the line whose points start at `first`, and lie `stride` apart. */
function sumAlong(values, first, stride, roots, frequency) {
  const length = roots.length / 2;
  let real = 0;
  let imaginary = 0;
  for (let n = 0, k = 0; n < length; n++, k += frequency) {
    if (k >= length) k -= length;
    const at = 2 * (first + n * stride);
    real += values[at] * roots[2 * k] - values[at + 1] * roots[2 * k + 1];
    imaginary += values[at] * roots[2 * k + 1] + values[at + 1] * roots[2 * k];
  }
  return [real, imaginary];
}

/** The transform at each of `places`, which count complex numbers: by default at all of them. */
export function fourierSums(values, { width = values.length / 2, inverse = false } = {}, places = undefined) {
  const count = values.length / 2;
  const height = count / width;
  const [across, down] = [rootsOf(width, inverse), rootsOf(height, inverse)];
  const columns = new Map();
  const sums = (places ?? Array.from({ length: count }, (_, place) => place)).flatMap((place) => {
    const x = place % width;
    if (!columns.has(x)) {
      const column = new Float64Array(2 * height);
      for (let y = 0; y < height; y++) column.set(sumAlong(values, y * width, 1, across, x), 2 * y);
      columns.set(x, column);
    }
    return sumAlong(columns.get(x), 0, 1, down, Math.floor(place / width));
  });
  return Float64Array.from(sums, (sum) => (inverse ? sum / count : sum));
}

/** The root mean square of the differences, as a part of that of `wanted`. */
export function relativeError(got, wanted) {
  let [off, all] = [0, 0];
  for (let i = 0; i < wanted.length; i++) {
    off += (got[i] - wanted[i]) ** 2;
    all += wanted[i] ** 2;
  }
  return Math.sqrt(off / all);
}

/** The error of a long transform, at `samples` places spread over it. */
export function sampledError(got, values, options, samples) {
  const count = values.length / 2;
  const places = Array.from({ length: samples }, (_, i) => count - 1 - Math.floor(((i * Math.SQRT2) % 1) * count));
  const picked = places.flatMap((place) => [got[2 * place], got[2 * place + 1]]);
  return relativeError(picked, fourierSums(values, options, places));
}
