// A mask is { width, height, bits }, with a 0 or a 1 for each pixel in reading order.
import { generate, luma } from './image.js';

export function maskOf({ width, height, data }) {
  const isOver = (_, i) => Number(luma(data.subarray(4 * i, 4 * i + 3)) * data[4 * i + 3] > 0.5);
  return { width, height, bits: Uint8Array.from({ length: width * height }, isOver) };
}

/** White on black, in the size and format of `like`. */
export function imageOf(like, isSet) {
  return generate(like, (x, y) => (isSet(y * like.width + x) ? [1, 1, 1, 1] : [0, 0, 0, 1]));
}

/** `{ labels, regions }` by flood fill, as `findRegions` gives them. */
export function floodFill({ width, height, bits }, connectivity = 8) {
  const labels = new Uint32Array(width * height);
  const regions = [];
  for (let first = 0; first < bits.length; first++) {
    if (!bits[first] || labels[first]) continue;
    const label = regions.length + 1;
    const pixels = [first];
    let [left, top, right, bottom, xs, ys] = [width, height, 0, 0, 0, 0];
    labels[first] = label;
    for (const pixel of pixels) {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
      [xs, ys] = [xs + x, ys + y];
      for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
        for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
          const next = row * width + column;
          if (!bits[next] || labels[next] || (connectivity === 4 && row !== y && column !== x)) continue;
          labels[next] = label;
          pixels.push(next);
        }
      }
    }
    const area = pixels.length;
    const bounds = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    regions.push({ label, area, ...bounds, centroid: [xs / area, ys / area] });
  }
  return { labels, regions };
}

/** Each pixel's distance to the nearest background, by trying all pairs. */
export function allPairsDistances({ width, bits }) {
  const background = [...bits.keys()].filter((i) => !bits[i]);
  const [xs, ys] = [background.map((i) => i % width), background.map((i) => Math.floor(i / width))];
  return Float64Array.from(bits, (bit, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    let least = bit ? Infinity : 0;
    for (let j = 0; bit && j < xs.length; j++) least = Math.min(least, (xs[j] - x) ** 2 + (ys[j] - y) ** 2);
    return Math.sqrt(least);
  });
}

/** OpenCV's value, which is tan(22.5°) to 15 bits. */
const TAN_EIGHTH_PI = 13573 / 2 ** 15;

/** The mask of Canny's edges in grey bytes, with thresholds in levels. */
export function cannyEdges({ width, height, data }, [low, high], norm) {
  const at = (x, y) => data[Math.min(height - 1, Math.max(0, y)) * width + Math.min(width - 1, Math.max(0, x))];
  const plane = (valueAt) => new Float64Array(data.length).map((_, i) => valueAt(i % width, Math.floor(i / width), i));
  const column = (x, y) => at(x, y - 1) + 2 * at(x, y) + at(x, y + 1);
  const row = (x, y) => at(x - 1, y) + 2 * at(x, y) + at(x + 1, y);
  const across = plane((x, y) => column(x + 1, y) - column(x - 1, y));
  const down = plane((x, y) => row(x, y + 1) - row(x, y - 1));
  const lengths = across.map((dx, i) =>
    norm === 'l2' ? Math.sqrt(dx * dx + down[i] * down[i]) : Math.abs(dx) + Math.abs(down[i]),
  );
  const lengthAt = (x, y) => (x < 0 || y < 0 || x >= width || y >= height ? 0 : lengths[y * width + x]);
  const ridges = plane((x, y, i) => {
    if (lengths[i] <= low) return 0;
    const steepness = Math.abs(down[i] / across[i]);
    const isLevel = steepness < TAN_EIGHTH_PI;
    const isDiagonal = !isLevel && steepness <= TAN_EIGHTH_PI + 2;
    const [dx, dy] = isLevel ? [1, 0] : [isDiagonal ? Math.sign(across[i] * down[i]) : 0, 1];
    const [before, after] = [lengthAt(x - dx, y - dy), lengthAt(x + dx, y + dy)];
    return lengths[i] > before && (isDiagonal ? lengths[i] > after : lengths[i] >= after);
  });
  const { labels } = floodFill({ width, height, bits: ridges });
  const strong = new Set(labels.filter((label, i) => label && lengths[i] > high));
  return { width, height, bits: new Uint8Array(data.length).map((_, i) => labels[i] && strong.has(labels[i])) };
}
