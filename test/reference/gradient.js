import { convertColor } from './color-spaces.js';
import { generate } from './image.js';

/** `stops` are [[red, green, blue, alpha], place], in sRGB and in order. */
export function gradientImage(
  stops,
  { width, height, format = 'u8', colorSpace = 'srgb', linear = [0, 0, 0, 1], radial },
) {
  const weighted = stops.map(([[r, g, b, a]]) => [
    ...convertColor([r, g, b], 'srgb', colorSpace).map((it) => it * a),
    a,
  ]);
  function placeAt(x, y) {
    if (radial) return Math.hypot((x / width - radial[0]) / radial[2], (y / height - radial[1]) / radial[3]);
    const [x0, y0, x1, y1] = linear.map((it, i) => it * (i % 2 ? height : width));
    return ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
  }
  return generate({ width, height, format }, (x, y) => {
    const place = placeAt(x + 0.5, y + 0.5);
    const passed = stops.filter(([, it]) => it < place).length;
    const [from, to] = [Math.max(0, passed - 1), Math.min(passed, stops.length - 1)];
    const share = from === to ? 0 : (place - stops[from][1]) / (stops[to][1] - stops[from][1]);
    const [r, g, b, a] = weighted[from].map((it, i) => it * (1 - share) + weighted[to][i] * share);
    return a > 0 ? [r / a, g / a, b / a, a] : [0, 0, 0, 0];
  });
}
