import { luma, mapColors, pixelAt } from '../image.js';
import { histogram, levelCount, lumaLevel } from '../measurements.js';

/** The first level with the greatest variance between the classes, in whole numbers of any size. */
export function otsuLevel(counts) {
  const used = [];
  counts.forEach((count, level) => {
    if (count > 0) used.push([BigInt(level), BigInt(count)]);
  });
  const all = used.reduce((total, [, count]) => total + count, 0n);
  const sum = used.reduce((total, [level, count]) => total + level * count, 0n);
  let [below, sumBelow, best] = [0n, 0n, { level: 0, top: 0n, bottom: 1n }];
  for (const [level, count] of used.slice(0, -1)) {
    below += count;
    sumBelow += level * count;
    const [top, bottom] = [(sum * below - all * sumBelow) ** 2n, below * (all - below)];
    if (top * best.bottom > best.top * bottom) best = { level: Number(level), top, bottom };
  }
  return best.level;
}

export const otsu = {
  cases: [{}],
  compare: () => ({ exact: true }),
  reference(image) {
    const level = otsuLevel(histogram(image, 'luma', levelCount(image.format)));
    return mapColors(image, (color) => color.map(() => Number(lumaLevel(color, image.format) > level)));
  },
};

/** The lowest and highest levels that are left when the share `clip` of the pixels is taken from each end. */
export function rangeOf(counts, clip) {
  const clipped = Math.floor(clip * counts.reduce((total, count) => total + count));
  const firstLeft = (list) => {
    let toTake = clipped;
    return list.findIndex((count) => {
      toTake -= count;
      return toTake < 0;
    });
  };
  return [firstLeft(counts), counts.length - 1 - firstLeft(counts.toReversed())];
}

export const autoLevels = {
  cases: [{ clip: 0.125 }, { mode: 'luma' }, { clip: 0 }],
  reference(image, { clip = 0.001, mode = 'channels' }) {
    const isFloat = image.format === 'f32';
    const bins = levelCount(image.format);
    const ranges = (mode === 'luma' ? ['luma', 'luma', 'luma'] : ['red', 'green', 'blue']).map((channel) => {
      return rangeOf(histogram(image, channel, bins), clip);
    });
    return mapColors(image, (color) =>
      color.map((c, i) => {
        const [low, high] = ranges[i];
        if (low < 0 || high <= low) return c;
        return isFloat ? (c * bins - low) / (high + 1 - low) : (c * (bins - 1) - low) / (high - low);
      }),
    );
  },
};

/** One tile's 256 counts, as a map from bin to a value in 0..1 that has `top` steps. */
export function claheMap(counts, clip, top) {
  const area = counts.reduce((total, count) => total + count);
  if (area === 0) return counts.map((_, bin) => bin / 255);
  const limit = clip > 0 ? Math.max(1, Math.floor((clip * area) / 256)) : area;
  const excess = counts.reduce((total, count) => total + Math.max(0, count - limit), 0);
  const spread = counts.map((count) => Math.min(count, limit) + Math.floor(excess / 256));
  const remainder = excess % 256;
  for (let i = 0; i < remainder; i++) spread[i * Math.max(1, Math.floor(256 / remainder))]++;
  let seen = 0;
  return spread.map((count) => {
    seen += count;
    return Math.round((top * seen) / area) / top;
  });
}

/** A function from a colour and its place to the new colour. `colorAt` is asked for each place in the extended image. */
export function claheOf({ width, height, format }, colorAt, { clip = 2, tilesX = 8, tilesY = 8 }) {
  const divides = width % tilesX === 0 && height % tilesY === 0;
  const tileWidth = (divides ? width : width + tilesX - (width % tilesX)) / tilesX;
  const tileHeight = (divides ? height : height + tilesY - (height % tilesY)) / tilesY;
  const top = levelCount(format) - 1;
  const binOf = (color) => Math.round((255 * lumaLevel(color, format)) / top);
  const maps = new Map();
  const mapOf = (column, row) => {
    const counts = new Array(256).fill(0);
    for (let y = row * tileHeight; y < (row + 1) * tileHeight; y++) {
      for (let x = column * tileWidth; x < (column + 1) * tileWidth; x++) {
        const color = colorAt(x, y);
        if (color[3] > 0) counts[binOf(color)]++;
      }
    }
    return claheMap(counts, clip, top);
  };
  const entry = (column, row, bin) => {
    const [x, y] = [Math.min(tilesX - 1, Math.max(0, column)), Math.min(tilesY - 1, Math.max(0, row))];
    if (!maps.has(y * tilesX + x)) maps.set(y * tilesX + x, mapOf(x, y));
    return maps.get(y * tilesX + x)[Math.min(255, bin)];
  };
  const between = (at, valueAt) =>
    valueAt(Math.floor(at)) * (1 - at + Math.floor(at)) + valueAt(Math.floor(at) + 1) * (at - Math.floor(at));
  return (color, x, y) => {
    const place = format === 'u8' ? binOf(color) : 255 * Math.min(1, Math.max(0, luma(color)));
    const mapped = between(y / tileHeight - 0.5, (row) =>
      between(x / tileWidth - 0.5, (column) => between(place, (bin) => entry(column, row, bin))),
    );
    return color.map((c) => c + mapped - place / 255);
  };
}

export const clahe = {
  cases: [
    { clip: 3, tilesX: 2, tilesY: 3 },
    {},
    { clip: 0, tilesX: 1, tilesY: 1 },
    { clip: 40, tilesX: 31, tilesY: 1 },
  ],
  // On bytes, only the last rounding may differ.
  compare: (_, format) => (format === 'u8' ? { tolerance: 0.501 / 255 } : {}),
  reference: (image, parameters) =>
    mapColors(
      image,
      claheOf(image, (x, y) => pixelAt(image, x, y, 'mirror'), parameters),
    ),
};
