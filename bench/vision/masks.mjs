import assert from 'node:assert/strict';
import { findRegions } from 'kiln-gpu/vision';
import { cannyEdges, floodFill } from '../../test/reference/masks.js';
import { kernelTime, timeKernels } from '../lib/timing.mjs';
import { intoMat, redsOf, shareOf } from '../lib/vision-rows.mjs';

const THRESHOLDS = [50, 150];
const DISTANCE_SPOTS = 300;

const assertSame = (actual, expected) =>
  assert.equal(
    expected.findIndex((value, i) => value !== actual[i]),
    -1,
  );

const floodFills = new WeakMap();

function floodFillOf(pixels) {
  if (!floodFills.has(pixels)) floodFills.set(pixels, floodFill({ ...pixels, bits: pixels.data }));
  return floodFills.get(pixels);
}

/** Peers number regions in their own order. This is the share of the foreground that they part or join otherwise. */
function labelGap(theirs, ours, step = 1) {
  const [theirsFor, oursFor] = [new Map(), new Map()];
  return shareOf(theirs, (label, i) => {
    const own = ours[i * step];
    if (own === 0) return false;
    if (!theirsFor.has(own)) theirsFor.set(own, label);
    if (!oursFor.has(label)) oursFor.set(label, own);
    return theirsFor.get(own) !== label || oursFor.get(label) !== own;
  });
}

const distanceGap = (theirs, ours, step = 1) => shareOf(theirs, (it, i) => !(Math.abs(it - ours[i * step]) < 0.01));

/** The nearest background within `reach`, by trying every pixel there. */
function nearestWithin({ width, height, data }, x, y, reach) {
  let least = Infinity;
  for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++) {
    for (let column = Math.max(0, x - reach); column <= Math.min(width - 1, x + reach); column++) {
      if (!data[row * width + column]) least = Math.min(least, (column - x) ** 2 + (row - y) ** 2);
    }
  }
  return Math.sqrt(least);
}

const canny = {
  name: 'canny',
  frames: ['photo'],
  goals: { must: 4, aim: 1 },
  prepare({ kiln, image, pixels }) {
    const edges = image.canny({ low: THRESHOLDS[0] / 255, high: THRESHOLDS[1] / 255, norm: 'l2' });
    return {
      run: () => timeKernels(kiln, edges),
      async check() {
        const result = Uint8Array.from(await redsOf(edges));
        assertSame(
          result,
          cannyEdges(pixels, THRESHOLDS, 'l2').bits.map((bit) => 255 * bit),
        );
        return result;
      },
    };
  },
  npp: {
    task: ['canny', ...THRESHOLDS],
    differs: 'finds other edges than OpenCV does, so its difference is recorded and not judged',
    most: 1,
    gap: (words, ours, step) =>
      shareOf(new Uint8Array(words.buffer), (level, i) => !level !== !ours[4 * step * (i >> 2) + (i % 4)]),
  },
  openCv: {
    start: intoMat(
      (cv, mat, result) => cv.Canny(mat, result, ...THRESHOLDS, 3, true),
      ({ data }) => data,
    ),
    gap: (theirs, ours) => shareOf(theirs, (level, i) => level !== ours[i]),
  },
};

const labels = {
  name: 'labels',
  frames: ['mask', 'spiral'],
  goals: { must: 1.5, aim: 1 / 2 },
  async prepare({ kiln, image, pixels }) {
    const found = await findRegions(image);
    return {
      run: () => timeKernels(kiln, found.labels),
      async check() {
        const result = await found.labels.read();
        assertSame(result, floodFillOf(pixels).labels);
        return result;
      },
    };
  },
  npp: {
    task: ['labels'],
    differs: 'labels the background too, and does not number the regions from 1; it is held to 99% of the pixels',
    most: 0.01,
    gap: labelGap,
  },
  openCv: {
    start: intoMat(
      (cv, mat, result) => cv.connectedComponents(mat, result, 8, cv.CV_32S),
      ({ data32S }) => data32S,
    ),
    gap: labelGap,
  },
};

const regions = {
  name: 'findRegions',
  frames: ['mask', 'spiral'],
  prepare: ({ kiln, image, pixels }) => ({
    run: () => findRegions(image).then(() => kernelTime(kiln)),
    async check() {
      const found = await findRegions(image);
      assert.ok(JSON.stringify(found.regions) === JSON.stringify(floodFillOf(pixels).regions), 'the regions differ');
      return Int32Array.from(found.regions, ({ area }) => area).sort();
    },
  }),
  openCv: {
    differs: "also writes every pixel's label, and makes no objects",
    start(cv, mat) {
      const [pixelLabels, stats, centroids] = [new cv.Mat(), new cv.Mat(), new cv.Mat()];
      return {
        run: () => cv.connectedComponentsWithStats(mat, pixelLabels, stats, centroids, 8, cv.CV_32S),
        // The first row is the background's.
        read: () => stats.data32S.filter((_, i) => i > 5 && i % 5 === cv.CC_STAT_AREA).sort(),
      };
    },
    gap: (theirs, ours) => (theirs.length === ours.length ? shareOf(theirs, (area, i) => area !== ours[i]) : 1),
  },
};

const distance = {
  name: 'distance',
  frames: ['mask', 'spiral'],
  goals: { must: 1, aim: 1 / 2 },
  prepare: ({ kiln, image, pixels }) => ({
    run: () => timeKernels(kiln, image.distance()),
    async check() {
      const result = await redsOf(image.distance());
      for (let i = 0; i < result.length; i += Math.floor(result.length / DISTANCE_SPOTS) | 1) {
        const expected = nearestWithin(pixels, i % pixels.width, Math.floor(i / pixels.width), Math.ceil(result[i]));
        assert.ok(expected === result[i] || Math.abs(expected - result[i]) < 0.001, `${result[i]} for ${expected}`);
      }
      return result;
    },
  }),
  npp: {
    task: ['distances'],
    gap: (words, ours, step) => distanceGap(new Float32Array(words.buffer), ours, step),
  },
  openCv: {
    start: intoMat(
      (cv, mat, result) => cv.distanceTransform(mat, result, cv.DIST_L2, cv.DIST_MASK_PRECISE),
      ({ data32F }) => data32F,
    ),
    gap: distanceGap,
  },
};

export default [canny, labels, regions, distance];
