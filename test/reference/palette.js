// The quantiser's passes, on lists of 8-bit RGBA.

/** Nothing, for a clear pixel. */
export function pointOf([r, g, b, a], solid) {
  if (a < (solid ? 128 : 1)) return undefined;
  return solid || a === 255 ? [r, g, b, 383] : [...[r, g, b].map((it) => Math.round((it * a) / 255)), a];
}

export function nearestOf(point, entries) {
  const distances = entries
    .map((entry) => Math.hypot(...entry.map((it, axis) => it - point[axis])) ** 2)
    .map(Math.round);
  return distances.indexOf(Math.min(...distances));
}

export function cellOf([r, g, b, a]) {
  const cell = (width, ...places) => places.reduceRight((total, place) => total * width + Math.floor(place), 0);
  return a === 383 ? cell(64, r / 4, g / 4, b / 4) : 64 ** 3 + cell(16, r / 16, g / 16, b / 16, a / 8);
}

export function colorsOf({ data }) {
  return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
}

/** Of the colours, each weighted by its alpha. */
export function psnrOf(got, wanted) {
  let error = 0;
  for (let i = 0; i < wanted.length; i++)
    if (i % 4 < 3) error += ((got[i] * got[i | 3] - wanted[i] * wanted[i | 3]) / 255) ** 2;
  return 10 * Math.log10((255 ** 2 * 0.75 * wanted.length) / error);
}
