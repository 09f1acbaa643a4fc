// Rows for wide windows. The tests' references would take minutes, so a few pixels are worked out one by one.

import assert from 'node:assert/strict';
import { sharesOf } from '../../test/reference/operations/resize.js';
import { imageRow } from './image-row.mjs';

const SPOTS = [0, 0.47, 1];

const clamp = (value, most) => Math.min(most, Math.max(0, value));
const offsetsTo = (reach) => Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);

/** The corners, the middles of the edges, and the middle. */
function spotsOf({ width, height }) {
  return SPOTS.flatMap((across) => SPOTS.map((down) => [across * (width - 1), down * (height - 1)].map(Math.round)));
}

/** Mixes the columns and rows that are given as [place, share]. Premultiplied, in 0..255, and clear past the edge. */
function mixOf({ width, height, data }, columns, rows) {
  const sum = new Float64Array(4);
  const places = columns.filter(([x]) => x >= 0 && x < width);
  for (const [y, down] of rows.filter(([y]) => y >= 0 && y < height)) {
    for (const column of places) {
      const at = 4 * (y * width + column[0]);
      const weight = down * column[1] * data[at + 3];
      for (let channel = 0; channel < 3; channel++) sum[channel] += (weight * data[at + channel]) / 255;
      sum[3] += weight;
    }
  }
  return sum;
}

/** `sharesAt(source, result, x, y)` gives the source's columns and rows that a pixel mixes. */
export function mixRow({ sharesAt, levels = 1, ...row }) {
  function check(source, result) {
    for (const [x, y] of spotsOf(result)) {
      const sum = mixOf(source, ...sharesAt(source, result, x, y));
      for (const [channel, got] of mixOf(result, [[x, 1]], [[y, 1]]).entries()) {
        const wanted = clamp(sum[3], 255) * clamp(sum[channel] / sum[3] || 0, 1);
        assert.ok(Math.abs(got - wanted) <= levels, `at ${x}, ${y}: expected ${wanted}, got ${got}`);
      }
    }
  }
  return imageRow({ ...row, check });
}

function blurRow({ weights, ...row }) {
  const total = weights.reduce((sum, weight) => sum + weight);
  const around = (at, size) =>
    weights.map((weight, i) => [clamp(at + i - (weights.length >> 1), size - 1), weight / total]);
  return mixRow({ ...row, sharesAt: ({ width, height }, _, x, y) => [around(x, width), around(y, height)] });
}

export function gaussianRow(sigma) {
  return blurRow({
    name: `gaussian σ ${sigma}`,
    steps: [{ op: 'gaussianBlur', sigma }],
    weights: offsetsTo(Math.ceil(3 * sigma)).map((x) => Math.exp(-(x * x) / (2 * sigma * sigma))),
    levels: sigma > 8 ? 2 : 1,
  });
}

export function boxRow(radius) {
  return blurRow({ name: `box ${radius}`, steps: [{ op: 'boxBlur', radius }], weights: offsetsTo(radius).fill(1) });
}

export function resizeRow(name, scale, filter, antialias = true) {
  return mixRow({
    name,
    steps: ({ width, height }) => [
      {
        op: 'resize',
        width: Math.ceil(width * scale),
        height: Math.ceil(height * scale),
        fit: 'fill',
        filter,
        antialias,
      },
    ],
    sharesAt: (from, to, x, y) => [
      sharesOf(filter, from.width, to.width, x, antialias),
      sharesOf(filter, from.height, to.height, y, antialias),
    ],
  });
}

const RANKS = { erode: 0, median: 0.5, dilate: 1 };

export function rankRow(op, radius) {
  const [side, offsets] = [2 * radius + 1, offsetsTo(radius)];
  function check({ width, height, data }, result) {
    for (const [x, y] of spotsOf(result)) {
      const window = offsets.flatMap((v) =>
        offsets.map((u) => 4 * (clamp(y + v, height - 1) * width + clamp(x + u, width - 1))),
      );
      for (let channel = 0; channel < 4; channel++) {
        const sorted = new Uint8Array(window.map((at) => data[at + channel])).sort();
        assert.equal(result.data[4 * (y * width + x) + channel], sorted[RANKS[op] * (side * side - 1)]);
      }
    }
  }
  return imageRow({ name: `${op} ${side}×${side}`, steps: [{ op, radius }], check });
}
