import assert from 'node:assert/strict';
import { findContours, matchTemplate } from 'kiln-gpu/vision';
import { scoreAt } from '../../test/reference/features.js';
import { fromPixels } from '../../test/reference/image.js';
import { denoise as denoising } from '../../test/reference/operations/edge-aware.js';
import { kernelTime, timeKernels, wallTime } from '../lib/timing.mjs';
import { NOISE_LEVELS } from '../lib/vision-frames.mjs';
import { intoMat, redsOf, shareOf } from '../lib/vision-rows.mjs';

const PART = { x: 200, y: 100, width: 64, height: 64 };
const SPOTS = 200;

const spotsIn = (length) => Array.from({ length: SPOTS }, (_, i) => Math.floor(((i + 0.37) * length) / SPOTS));
const scoreGap = (theirs, ours, step = 1) => shareOf(theirs, (it, i) => !(Math.abs(it - ours[i * step]) < 0.01));

const template = {
  name: 'matchTemplate 64×64',
  frames: ['photo'],
  goals: { must: 1 / 4, aim: 1 / 20 },
  prepare({ kiln, image, pixels }) {
    const { x, y, width, height } = PART;
    const data = new Uint8Array(width * height).map(
      (_, i) => pixels.data[(y + Math.floor(i / width)) * pixels.width + x + (i % width)],
    );
    const part = kiln.fromPixels({ width, height, channels: 1, data });
    return {
      run: () => matchTemplate(image, part).then(() => kernelTime(kiln)),
      async check() {
        const { scores, ...best } = await matchTemplate(image, part);
        assert.deepEqual([best.x, best.y, best.score.toFixed(3)], [x, y, '1.000']);
        const result = await redsOf(scores);
        const [whole, own] = [
          { ...pixels, values: pixels.data },
          { width, values: Float64Array.from(data) },
        ];
        for (const at of spotsIn(result.length)) {
          const expected = scoreAt(whole, own, at % scores.width, Math.floor(at / scores.width));
          assert.ok(Math.abs(result[at] - expected) < 0.002, `${result[at]} for ${expected}`);
        }
        return result;
      },
    };
  },
  npp: {
    task: ['match', ...Object.values(PART)],
    differs: 'does not look for the best place, and is held to 99% of the scores',
    most: 0.01,
    gap: (words, ours, step) => scoreGap(new Float32Array(words.buffer), ours, step),
  },
  openCv: {
    start: intoMat(
      (cv, mat, result) => {
        cv.matchTemplate(mat, mat.roi(PART), result, cv.TM_CCOEFF_NORMED);
        cv.minMaxLoc(result);
      },
      ({ data32F }) => data32F,
    ),
    gap: scoreGap,
  },
};

const denoise = {
  name: 'denoise, colour',
  frames: ['noisy'],
  goals: { must: 1 / 50, aim: 1 / 200 },
  prepare({ kiln, image, pixels }) {
    const parameters = { sigma: NOISE_LEVELS / 255, radius: 7 };
    return {
      run: () => timeKernels(kiln, image.denoise(parameters)),
      async check() {
        const { data } = await image.denoise(parameters).pixels();
        const [reach, side] = [parameters.radius + 2, 2 * parameters.radius + 5];
        for (const share of [0, 0.37, 1]) {
          const [x, y] = [pixels.width, pixels.height].map((length) => Math.round(share * (length - side)));
          const patch = await image.crop({ x, y, width: side, height: side }).pixels();
          const expected = denoising.reference(fromPixels(patch), parameters).data.subarray(4 * reach * (side + 1));
          const at = 4 * ((y + reach) * pixels.width + x + reach);
          for (const i of [0, 1, 2]) assert.ok(Math.abs(data[at + i] - 255 * expected[i]) <= 1, `off at ${x}, ${y}`);
        }
        return data;
      },
    };
  },
  native: {
    task: ['denoise', NOISE_LEVELS],
    differs: 'has larger patches and looks further, in Lab; 99% of its values are held to within the noise',
    most: 0.01,
    gap: (words, ours, step) =>
      shareOf(
        new Uint8Array(words.buffer),
        (it, i) => Math.abs(it - ours[4 * step * (i >> 2) + (i % 4)]) > NOISE_LEVELS,
      ),
  },
};

const lengthGap = (theirs, ours, step = 1) => shareOf(theirs, (length, i) => length !== ours[i * step]);

const contours = (turnsOnly) => ({
  name: turnsOnly ? 'findContours, turns only' : 'findContours',
  frames: ['mask'],
  byClock: true,
  goals: { must: 1, aim: 1 / 2 },
  prepare: ({ image, pixels: { width, data } }) => ({
    run: () => wallTime(() => findContours(image, { turnsOnly })),
    async check() {
      const found = await findContours(image);
      const traced = new Uint8Array(data.length);
      for (const { points } of found) for (const [x, y] of points) traced[y * width + x] = 1;
      const isInner = (at) =>
        at % width > 0 && at % width < width - 1 && [-width, -1, 1, width].every((step) => data[at + step]);
      assert.ok(
        traced.every((bit, at) => bit === Number(data[at] > 0 && !isInner(at))),
        'the borders differ',
      );
      return Uint32Array.from(await findContours(image, { turnsOnly }), ({ points }) => points.length).sort();
    },
  }),
  native: { task: ['contours', turnsOnly], differs: 'does not work out which encloses which', gap: lengthGap },
  openCv: {
    differs: 'leaves its points in WebAssembly memory',
    start(cv, mat) {
      const [list, tree] = [new cv.MatVector(), new cv.Mat()];
      return {
        run: () =>
          cv.findContours(mat, list, tree, cv.RETR_TREE, turnsOnly ? cv.CHAIN_APPROX_SIMPLE : cv.CHAIN_APPROX_NONE),
        read: () => Uint32Array.from({ length: list.size() }, (_, i) => list.get(i).rows).sort(),
      };
    },
    gap: (theirs, ours) => (theirs.length === ours.length ? lengthGap(theirs, ours) : 1),
  },
});

export default [template, denoise, contours(false), contours(true)];
