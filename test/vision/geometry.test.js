import fc from 'fast-check';
import { area, convexHull, perimeter, perspectiveMatrix, simplify, smallestRectangle } from 'kiln-gpu/vision';
import { expect, test } from 'vitest';

const point = fc.tuple(fc.integer({ min: -40, max: 40 }), fc.integer({ min: -40, max: 40 }));
const cloud = fc.array(point, { minLength: 1, maxLength: 30, size: 'max' });
const check = (...args) => fc.assert(fc.property(...args), { seed: 17, numRuns: 300 });
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
const sidesOf = (polygon) => polygon.map((start, i) => [start, polygon[(i + 1) % polygon.length]]);
const pairs = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));

test('a triangle has its area and its perimeter, whichever way it runs, and no points have none', () => {
  const triangle = pairs(1, 1, 5, 1, 5, 4);
  expect([area(triangle), area(triangle.toReversed()), perimeter(triangle)]).toEqual([6, 6, 12]);
  expect([area([]), perimeter([]), convexHull([]), simplify([], 1)]).toEqual([0, 0, [], []]);
});

test('the hull is made of the points, turns clockwise at each, and has none outside it', () => {
  check(cloud, (points) => {
    const hull = convexHull(points);
    expect(new Set(hull.map(String)).size).toBe(hull.length);
    for (const corner of hull) expect(points).toContain(corner);
    for (const [a, b] of sidesOf(hull)) {
      expect(points.every((it) => turn(a, b, it) >= 0)).toBe(true);
      expect(hull.every((it) => it === a || it === b || turn(a, b, it) > 0)).toBe(true);
    }
  });
});

test('the smallest rectangle holds the points, and none along any two of them is smaller', () => {
  check(cloud, (points) => {
    const { width, height, angle, corners } = smallestRectangle(points);
    const extent = (radians) => {
      const places = points.map(([x, y]) => x * Math.cos(radians) + y * Math.sin(radians));
      return Math.max(...places) - Math.min(...places);
    };
    const angles = points.flatMap((a) => points.map((b) => Math.atan2(b[1] - a[1], b[0] - a[0])));
    expect(width * height).toBeCloseTo(Math.min(...angles.map((it) => extent(it) * extent(it + Math.PI / 2))), 6);
    expect(width).toBeCloseTo(extent((angle * Math.PI) / 180), 6);
    expect(angle > -45 && angle <= 45).toBe(true);
    expect(sidesOf(corners).every(([a, b]) => points.every((it) => turn(a, b, it) > -1e-6))).toBe(true);
  });
});

test('a square that starts in the middle of a side is simplified to its corners', () => {
  const square = pairs(5, 0, 10, 0, 10, 5, 10, 10, 5, 10.5, 0, 10, 0, 5, 0, 0);
  expect(simplify(square, 1)).toEqual(pairs(10, 0, 10, 10, 0, 10, 0, 0));
  expect(simplify(square, 0.4)).toHaveLength(5);
});

test('a simplified outline passes within the tolerance of every point', () => {
  check(cloud, fc.integer({ min: 0, max: 30 }), (points, tolerance) => {
    const steps = Array.from({ length: 201 }, (_, i) => i / 200);
    const outline = sidesOf(simplify(points, tolerance)).flatMap(([a, b]) =>
      steps.map((t) => [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]),
    );
    const isNear = ([x, y]) => outline.some(([u, v]) => Math.hypot(u - x, v - y) <= tolerance + 0.3);
    expect(points.every(isNear)).toBe(true);
  });
});

test('the perspective matrix takes each point to its partner', () => {
  const isSpread = (four) => four.every((_, i) => turn(...four.toSpliced(i, 1)) !== 0);
  const four = fc.tuple(point, point, point, point).filter(isSpread);
  check(four, four, (from, to) => {
    const matrix = perspectiveMatrix(from, to);
    from.forEach(([x, y], i) => {
      const [u, v, w] = matrix.map(([a, b, c]) => a * x + b * y + c);
      expect([u / w, v / w]).toEqual(to[i].map((it) => expect.closeTo(it, 6)));
    });
  });
});

test.each([
  [() => area('square'), 'area: points must be a list of [x, y], got "square"'],
  [() => convexHull(pairs(0, 0, 1, Number.NaN)), 'convexHull: points[1] must be two finite numbers, got [1,NaN]'],
  [() => simplify(pairs(0, 0)), 'simplify: tolerance is missing'],
  [() => smallestRectangle([]), 'smallestRectangle: points must be one point or more'],
  [() => perspectiveMatrix(pairs(0, 0), []), 'from must be four points, each [x, y]'],
  [() => perspectiveMatrix(pairs(0, 0, 1, 0, 1, 1, 0, 1), pairs(0, 0, 1, 1, 2, 2, 0, 1)), 'no three are in a line'],
])('bad input is named: %#', (call, message) => {
  expect(call).toThrow(message);
});
