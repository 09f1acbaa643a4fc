import assert from 'node:assert/strict';
import { equalizationMap } from '../../test/reference/operations/equalize.js';
import { imageRow } from '../lib/image-row.mjs';
import { kernelTime } from '../lib/timing.mjs';

const BLUR_3X3 = [1, 2, 1].map((weight) => [weight, 2 * weight, weight]);

function countLevels({ data }) {
  const counts = [0, 1, 2].map(() => new Uint32Array(256));
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] > 0) for (let channel = 0; channel < 3; channel++) counts[channel][data[i + channel]]++;
  }
  return counts;
}

function checkEqualized(source, result) {
  const maps = countLevels(source).map((counts) => equalizationMap(counts, 'stretch'));
  for (let i = 0; i < source.data.length; i += 101) {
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
  imageRow({ name: 'saturate', steps: [{ op: 'saturate', amount: 1.4 }], target: { copies: 1.15 } }),
  imageRow({ name: 'blur 3×3', steps: [{ op: 'convolve', kernel: BLUR_3X3 }], reach: 1 }),
  imageRow({ name: 'gaussian σ 3', steps: [{ op: 'gaussianBlur', sigma: 3 }], reach: 9 }),
  imageRow({ name: 'gaussian σ 20', steps: [{ op: 'gaussianBlur', sigma: 20 }], reach: 60 }),
  imageRow({ name: 'box 15', steps: [{ op: 'boxBlur', radius: 15 }], reach: 15, target: { copies: 6 } }),
  imageRow({ name: 'box 200', steps: [{ op: 'boxBlur', radius: 200 }], reach: 200, target: { copies: 6 } }),
  imageRow({ name: 'equalize', steps: [{ op: 'equalize' }], check: checkEqualized, target: { copies: 2 } }),
  queryRow({
    name: 'histogram',
    query: (image) => image.histogram(),
    check: (source, { red, green, blue }) => assert.deepEqual([red, green, blue], countLevels(source)),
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
