/** The sum before each element, and then the sum of them all: in float64, or wrapped for integers. */
export function runningSums(values) {
  const sums = new (values instanceof Float32Array ? Float64Array : values.constructor)(values.length + 1);
  for (let i = 0; i < values.length; i++) sums[i + 1] = sums[i] + values[i];
  return sums;
}

export function compacted(values, flags) {
  return values.filter((_, i) => flags[i] !== 0);
}

function compareKeys(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return a === b ? Object.is(b, -0) - Object.is(a, -0) : a - b;
}

export function sortedBy(values, keys) {
  const order = Array.from(keys.keys()).sort((a, b) => compareKeys(keys[a], keys[b]));
  return values.constructor.from(order, (i) => values[i]);
}

export function histogramOf(values, { bins, min, max }) {
  const counts = new Uint32Array(bins);
  for (const value of values) {
    if (value >= min && value <= max) counts[Math.min(bins - 1, Math.floor(((value - min) * bins) / (max - min)))]++;
  }
  return counts;
}

export function gathered(values, indices) {
  return values.constructor.from(indices, (index) => values[index] ?? 0);
}

/** `measure` is `min` or `max`. */
export function placeOfExtreme(values, measure) {
  const extreme = values.reduce((best, value) => Math[measure](best, value));
  return values.findIndex((value) => Object.is(value, extreme));
}
