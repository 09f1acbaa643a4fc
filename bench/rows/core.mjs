import assert from 'node:assert/strict';
import { equalizationMap } from '../../test/reference/operations/equalize.js';
import { imageRow } from '../lib/image-row.mjs';
import { boxRow, gaussianRow } from '../lib/spot-rows.mjs';
import { kernelTime } from '../lib/timing.mjs';

const BLUR_3X3 = [1, 2, 1].map((weight) => [weight, 2 * weight, weight]);

function countLevels({ data }) {
  const [red, green, blue] = [0, 1, 2].map(() => new Uint32Array(256));
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] === 0) continue;
    red[data[i]]++;
    green[data[i + 1]]++;
    blue[data[i + 2]]++;
  }
  return [red, green, blue];
}

function checkEqualized(source, result) {
  const maps = countLevels(source).map((counts) => equalizationMap(counts, 'stretch'));
  for (let i = 0; i < source.data.length; i += 1009) {
    assert.equal(result.data[i], maps[i % 4]?.[source.data[i]] ?? source.data[i]);
  }
}

/** A row for a small result that is read back. */
function queryRow({ query, check, ...row }) {
  return {
    ...row,
    prepare: ({ kiln, image, pixels }) => ({
      run: () => query(image).then(() => kernelTime(kiln)),
      check: async () => check(pixels, await query(image)),
    }),
  };
}

export default [
  imageRow({ name: 'saturate', steps: [{ op: 'saturate', amount: 1.4 }] }),
  imageRow({ name: 'blur 3×3', steps: [{ op: 'convolve', kernel: BLUR_3X3 }], reach: 1 }),
  gaussianRow(3),
  gaussianRow(20),
  boxRow(15),
  boxRow(200),
  imageRow({ name: 'equalize', steps: [{ op: 'equalize' }], check: checkEqualized }),
  queryRow({
    name: 'histogram',
    query: (image) => image.histogram(),
    check(source, { red, green, blue }) {
      assert.deepEqual([red, green, blue], countLevels(source));
      return Uint32Array.of(...red, ...green, ...blue);
    },
  }),
  queryRow({
    name: 'stats',
    query: (image) => image.stats(),
    check(source, { red }) {
      const [counts] = countLevels(source);
      const sumOf = (term) => counts.reduce((total, count, level) => total + count * term(level / 255), 0);
      assert.ok(Math.abs(red.mean - sumOf((value) => value) / sumOf(() => 1)) < 1e-5);
    },
  }),
];
