import { convertColor } from '../color-spaces.js';
import { mapPixels } from '../image.js';

const RGBA = {
  red: [1, 0, 0, 1],
  white: [1, 1, 1, 1],
  '#0f08': [0, 1, 0, 8 / 15],
  '#36c': [0.2, 0.4, 0.8, 1],
  '#fc04': [1, 0.8, 0, 4 / 15],
  '#3339': [0.2, 0.2, 0.2, 0.6],
};

export const SHAPE_COLORS = Object.keys(RGBA);

const unit = (value) => Math.min(1, Math.max(0, value));
const edgesOf = (points) => points.map((point, i) => [point, points[(i + 1) % points.length]]);

/** The part of a polygon where `room` is not negative. */
function clipped(points, room) {
  return edgesOf(points).flatMap(([a, b]) => {
    const [from, to] = [room(a), room(b)];
    const crossing = from < 0 !== to < 0 ? [a.map((it, i) => it + ((b[i] - it) * from) / (from - to))] : [];
    return from < 0 ? crossing : [a, ...crossing];
  });
}

function polygonCoverage(points, x, y) {
  const sides = [([u]) => 0.5 - u, ([u]) => 0.5 + u, ([, v]) => 0.5 - v, ([, v]) => 0.5 + v];
  const inside = sides.reduce(
    clipped,
    points.map(([u, v]) => [u - x, v - y]),
  );
  return unit(Math.abs(edgesOf(inside).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0) / 2));
}

function boxCoverage({ x: left, y: top, width, height }, inset, x, y) {
  const overlap = (start, length) => unit(Math.min(1, start + length - inset) - Math.max(0, start + inset));
  return overlap(left - x, width) * overlap(top - y, height);
}

function distanceTo([[x0, y0], [x1, y1]], x, y) {
  const along = unit(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2) || 0);
  return Math.hypot(x0 + along * (x1 - x0) - x, y0 + along * (y1 - y0) - y);
}

const bandCoverage = (width, distance) => unit(Math.min(width, (width + 1) / 2 - distance));

/** Those of the fill and of the stroke. */
function coveragesOf({ line, polygon, rectangle, circle, radius = 3, strokeWidth = 1 }, x, y) {
  if (rectangle) {
    const whole = boxCoverage(rectangle, 0, x, y);
    return [whole, whole - boxCoverage(rectangle, strokeWidth, x, y)];
  }
  if (circle) {
    const distance = Math.hypot(x - circle[0], y - circle[1]);
    return [bandCoverage(2 * radius, distance), bandCoverage(strokeWidth, Math.abs(distance - radius))];
  }
  const edges = polygon ? edgesOf(polygon) : edgesOf(line).slice(0, Math.max(1, line.length - 1));
  const distance = edges.reduce((least, edge) => Math.min(least, distanceTo(edge, x, y)), Infinity);
  return [polygon ? polygonCoverage(polygon, x, y) : 0, bandCoverage(strokeWidth, distance)];
}

function over(bottom, name, coverage, colorSpace) {
  if (!name || coverage === 0) return bottom;
  const rgb = colorSpace ? convertColor(RGBA[name].slice(0, 3), 'srgb', colorSpace) : RGBA[name].slice(0, 3);
  const top = RGBA[name][3] * coverage;
  const alpha = top + bottom[3] * (1 - top);
  return [...rgb.map((it, i) => (it * top + bottom[i] * bottom[3] * (1 - top)) / alpha), alpha];
}

export const drawShapes = {
  // biome-ignore format: a line for each shape
  cases: [
    {
      stroke: '#3339',
      strokeWidth: 1.5,
      shapes: [
        { polygon: [[-9.2, 3.1], [240.6, -4], [70.3, 41.5], [20, 9.25]], fill: '#0f08' },
        { rectangle: { x: 2.3, y: 1, width: 20, height: 12.6 }, fill: '#fc04' },
        { circle: [19.5, 11.2], radius: 7.7, fill: '#36c' },
        { line: [[0, 0], [29.4, 15], [3, 14.5]], stroke: 'white', strokeWidth: 0.6 },
      ],
    },
    { shapes: [{ rectangle: { x: 18, y: 17, width: 9, height: 5 }, fill: 'white' }] },
    { shapes: [{ circle: [5, 5] }, { line: [[1, 1]], fill: 'white' }] },
  ],
  reference: (image, { shapes, colorSpace, ...defaults }) =>
    mapPixels(image, (color, x, y) =>
      shapes.reduce((bottom, own) => {
        const shape = { ...defaults, ...own };
        const [inside, outline] = coveragesOf(shape, x, y);
        const stroke = shape.stroke ?? (shape.fill && !shape.line ? undefined : 'red');
        return over(over(bottom, shape.fill, inside, colorSpace), stroke, outline, colorSpace);
      }, color),
    ),
  compare: () => ({ weighted: true }),
};
