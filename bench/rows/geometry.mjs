import assert from 'node:assert/strict';
import { mix, sharesOf } from '../../test/reference/operations/resize.js';
import { preimage } from '../../test/reference/operations/warps.js';
import { timeKernels } from '../lib/timing.mjs';

const SPOTS = [0, 0.31, 0.5, 0.77, 1];

/** Premultiplied, in 0..255, and clear past the edge. */
function weightedAt({ width, height, data }, x, y) {
  if (x < 0 || y < 0 || x >= width || y >= height) return [0, 0, 0, 0];
  const [red, green, blue, alpha] = data.subarray(4 * (y * width + x));
  return [...[red, green, blue].map((level) => (level * alpha) / 255), alpha];
}

/** `sharesAt(source, result, x, y)` gives the source columns and rows that a pixel mixes. A few pixels are checked. */
function geometryRow(name, change, sharesAt, target) {
  const check = (source, result) => {
    for (const [x, y] of SPOTS.flatMap((across) => SPOTS.map((down) => [across, down]))) {
      const at = [Math.round(x * (result.width - 1)), Math.round(y * (result.height - 1))];
      const [columns, rows] = sharesAt(source, result, ...at);
      const sum = mix(rows, (row) => mix(columns, (column) => weightedAt(source, column, row)));
      const alpha = Math.min(255, Math.max(0, sum[3]));
      for (const [i, got] of weightedAt(result, ...at).entries()) {
        const wanted = alpha * Math.min(1, Math.max(0, sum[i] / sum[3] || 0));
        assert.ok(Math.abs(got - wanted) <= 1, `at ${at}: expected ${wanted}, got ${got}`);
      }
    }
  };
  return {
    name,
    target,
    prepare: ({ kiln, image, pixels }) => ({
      run: () => timeKernels(kiln, change(image)),
      check: async () => check(pixels, await change(image).pixels()),
    }),
  };
}

function resizeRow(name, scale, filter, target) {
  const change = (image) => image.resize({ width: Math.ceil(image.width * scale), filter });
  const sharesAt = (from, to, x, y) => [
    sharesOf(filter, from.width, to.width, x),
    sharesOf(filter, from.height, to.height, y),
  ];
  return geometryRow(name, change, sharesAt, target);
}

/** `sourceOf(source, x, y)` is a position in the source, which is interpolated linearly. */
function moveRow(name, change, sourceOf) {
  const sharesOfPosition = (at) => [0, 1].map((i) => [Math.floor(at) + i, 1 - Math.abs(Math.floor(at) + i - at)]);
  return geometryRow(name, change, (source, _, x, y) => sourceOf(source, x, y).map(sharesOfPosition));
}

const PERSPECTIVE = [
  [1.1, 0.2, -30],
  [-0.15, 1.1, 40],
  [0.00001, 0.00002, 1],
];

export default [
  resizeRow('Lanczos to a quarter', 1 / 4, 'lanczos3', { copies: 4 }),
  resizeRow('Lanczos to 0.7', 0.7, 'lanczos3'),
  resizeRow('Lanczos to a thirtieth', 1 / 30, 'lanczos3'),
  resizeRow('bicubic to 1.3', 1.3, 'bicubic'),
  moveRow(
    'flip',
    (image) => image.flip('horizontal'),
    ({ width }, x, y) => [width - 1 - x, y],
  ),
  moveRow(
    'rotate 90',
    (image) => image.rotate(90),
    ({ height }, x, y) => [y, height - 1 - x],
  ),
  moveRow(
    'perspective warp',
    (image) => image.warp(PERSPECTIVE),
    (_, x, y) => preimage(PERSPECTIVE, x, y),
  ),
];
