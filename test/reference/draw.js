import { clamped, generate, pixelAt, premultiplied } from './image.js';

/**
 * What a canvas holds, premultiplied, when the rectangle `from` of an image is shown in its rectangle `to`. Both are
 * [x, y, width, height]. A canvas pixel is the mean over its own area, which `smooth` widens to one pixel of the image.
 */
export function drawn(image, [width, height], to, from = [0, 0, image.width, image.height], smooth = true) {
  const source = premultiplied(clamped({ ...image, format: 'u8' }));
  const weightsAlong = (axis, at, size) => {
    const scale = from[axis + 2] / to[axis + 2];
    const centre = from[axis] + (at - to[axis] + 0.5) * scale;
    const half = Math.max(scale, smooth ? 1 : 0) / 2;
    return Array.from({ length: size }, (_, i) => [
      i,
      Math.min(i + 1, centre + half) - Math.max(i, centre - half),
    ]).filter(([, weight]) => weight > 0);
  };
  return generate({ width, height, format: 'u8' }, (x, y) => {
    if (x < to[0] || y < to[1] || x >= to[0] + to[2] || y >= to[1] + to[3]) return [0, 0, 0, 0];
    const sum = [0, 0, 0, 0];
    let total = 0;
    for (const [row, down] of weightsAlong(1, y, image.height)) {
      for (const [column, across] of weightsAlong(0, x, image.width)) {
        for (const [i, value] of pixelAt(source, column, row).entries()) sum[i] += value * across * down;
        total += across * down;
      }
    }
    return sum.map((value) => value / total);
  });
}
