import assert from 'node:assert/strict';
import { fromPixels } from '../../test/reference/image.js';
import { drawShapes } from '../../test/reference/operations/shapes.js';
import { findMismatch } from '../../test/support/compare.js';
import { cut } from '../../test/support/images.js';
import { imageRow } from '../lib/image-row.mjs';

const WINDOW = 16;

/** The same shape, seen from a window's corner. */
function shifted({ rectangle, polygon }, left, top) {
  if (rectangle) return { rectangle: { ...rectangle, x: rectangle.x - left, y: rectangle.y - top } };
  return { polygon: polygon.map(([x, y]) => [x - left, y - top]) };
}

/** The result is checked round a point of the first shape's outline. */
function shapesRow(name, shapesFor) {
  const stepFor = (size) => ({
    op: 'drawShapes',
    shapes: shapesFor(size),
    fill: '#fc04',
    stroke: '#36c',
    strokeWidth: 2,
  });
  function check(source, result) {
    const step = stepFor(source);
    const [{ rectangle, polygon }] = step.shapes;
    const [left, top] = (polygon?.[0] ?? [rectangle.x, rectangle.y]).map((it) =>
      Math.max(0, Math.round(it) - WINDOW / 2),
    );
    const [before, after] = [source, result].map((it) => cut(it, left, top, WINDOW, WINDOW));
    const shapes = step.shapes.map((it) => shifted(it, left, top));
    assert.equal(findMismatch(after, drawShapes.reference(fromPixels(before), { ...step, shapes })), undefined);
  }
  return imageRow({ name, steps: (size) => [stepFor(size)], check });
}

export default [
  shapesRow('5,000 small boxes', ({ width, height }) =>
    Array.from({ length: 5000 }, (_, i) => ({
      rectangle: { x: ((i % 100) * width) / 100, y: (Math.floor(i / 100) * height) / 50, width: 24, height: 16 },
    })),
  ),
  shapesRow('a filled contour of 10,000 points', ({ width, height }) => {
    const pointAt = (angle, share = 0.4 + 0.05 * Math.sin(40 * angle)) => [
      width * (0.5 + share * Math.cos(angle)),
      height * (0.5 + share * Math.sin(angle)),
    ];
    return [{ polygon: Array.from({ length: 10_000 }, (_, i) => pointAt((2 * Math.PI * i) / 10_000)) }];
  }),
];
