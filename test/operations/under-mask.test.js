import { expect, test } from 'vitest';
import { listInputs, parseRecipe } from '../../src/node/index.ts';
import { engineFor, withEngine } from '../support/engines.js';
import { channelOf, flat, grayRow } from '../support/images.js';

const kiln = await engineFor('cpu');
const row = kiln.fromPixels(grayRow([0, 40, 80, 120]));
const INVERT = [{ op: 'invert' }];
const LEFT_HALF = [0.49, 0, 0.51, 0];
const levelsOf = async (image) => channelOf(await image.pixels(), 0);

test('steps under a mask may name inputs, and hold masks of their own', async () => {
  const inner = { op: 'underMask', image: 'stripes', steps: [{ op: 'combine', image: 'ten', mode: 'add' }] };
  const recipe = parseRecipe(
    JSON.stringify({ version: 1, steps: [{ op: 'underMask', linear: LEFT_HALF, steps: [...INVERT, inner] }] }),
  );
  expect(listInputs(recipe).map(({ name }) => name)).toEqual(['stripes', 'ten']);
  const inputs = {
    stripes: kiln.fromPixels(grayRow([0, 255, 0, 255])),
    ten: kiln.fromPixels(grayRow([10, 10, 10, 10])),
  };
  expect(await levelsOf(row.apply(recipe, { inputs }))).toEqual([255, 225, 80, 120]);
  expect(recipe.steps[0].steps[1]).toEqual(inner);
});

test("a mask's image is stretched to fit", async () => {
  const image = kiln.fromPixels(grayRow([255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
  const levels = await levelsOf(row.underMask({ image, steps: INVERT }));
  expect(levels[0]).toBeGreaterThan(230);
  expect(levels.slice(2)).toEqual([80, 120]);
});

test("a mask's image covers as much in any colour space", async () => {
  const [white, image] = [
    [255, 255],
    [255, 128],
  ].map((it) => kiln.fromPixels(grayRow(it)).convert('f32'));
  for (const colorSpace of ['srgb-linear', 'rec2100-pq']) {
    const picture = white.convert({ colorSpace });
    const [full] = await levelsOf(picture);
    const levels = await levelsOf(picture.underMask({ image, steps: [{ op: 'brightness', amount: 0 }] }));
    expect(levels).toEqual([0, 127 / 255].map((it) => expect.closeTo(it * full, 3)));
  }
});

test('hard edges give whole steps or none', async () => {
  expect(await levelsOf(row.underMask({ luma: [0.1, 0.4], softness: 0, steps: INVERT }))).toEqual([0, 215, 175, 120]);
  expect(await levelsOf(row.underMask({ radial: [0, 0.5, 0.5, 9], feather: 0, steps: INVERT }))).toEqual([
    255, 215, 80, 120,
  ]);
  expect(await levelsOf(row.underMask({ color: '#282828', tolerance: 0.01, softness: 0, steps: INVERT }))).toEqual([
    0, 215, 80, 120,
  ]);
});

test('the result keeps the format and the colour space, whatever the steps do', async () => {
  const steps = [
    { op: 'convert', format: 'f32', colorSpace: 'srgb-linear' },
    { op: 'brightness', amount: 0 },
  ];
  const result = row.underMask({ linear: LEFT_HALF, invert: true, steps });
  expect([result.format, result.colorSpace]).toEqual(['u8', 'srgb']);
  expect(await levelsOf(result)).toEqual([0, 40, 0, 0]);
});

test('a colour is found in any colour space', async () => {
  const orange = kiln.fromPixels(flat(1, 1, [230, 120, 20, 255])).convert('f32');
  for (const colorSpace of ['display-p3', 'rec2100-pq']) {
    const masks = { color: 'rgb(230 120 20)', tolerance: 0.005, softness: 0, steps: [{ op: 'brightness', amount: 0 }] };
    expect(await levelsOf(orange.convert({ colorSpace }).underMask(masks))).toEqual([0]);
  }
});

test('each mask costs one pass', () => {
  const masked = Array(20).fill({ op: 'underMask', linear: LEFT_HALF, steps: INVERT });
  const { passes } = row.apply(masked).explain();
  expect(passes.map(({ name }) => name)).toEqual(Array(20).fill(passes[0].name));
});

const looped = [{ op: 'underMask', linear: LEFT_HALF }];
looped[0].steps = looped;

test.each([
  [{ steps: INVERT }, /expected linear, radial, luma, color or image, got no mask/],
  [{ linear: LEFT_HALF }, /underMask: steps is missing/],
  [{ linear: LEFT_HALF, steps: { op: 'invert' } }, /steps must be a list of steps/],
  [{ linear: LEFT_HALF, steps: looped }, /nested at most 3 deep/],
  [{ linear: LEFT_HALF, steps: [null] }, /underMask: step 1: expected an object with an "op", got null/],
  [
    { linear: LEFT_HALF, steps: [...INVERT, { op: 'gamma', valu: 2 }] },
    /^step 1: underMask: step 2: gamma: unknown parameter "valu"/,
  ],
  [
    { linear: LEFT_HALF, steps: [{ op: 'mask', image: 'gone' }] },
    /underMask: step 1: mask: image names the input "gone"/,
  ],
  [{ linear: LEFT_HALF, steps: [{ op: 'resize', width: 2 }] }, /the steps' result must be 4×1, .* got 2×1/],
  [{ linear: [0.5, 0.5, 0.5, 0.5], steps: INVERT }, /linear must be two different points/],
  [{ linear: [0, 0, 800, 600], steps: INVERT }, /linear must be 4 numbers from -100 to 100/],
  [{ radial: [0.5, 0.5, 0, 1], steps: INVERT }, /two radii over 0/],
  [{ luma: [0.8, 0.2], steps: INVERT }, /luma must be the least and then the most/],
])('a mistake is named: %#', (parameters, message) => {
  expect(() => row.apply([{ op: 'underMask', ...parameters }])).toThrow(message);
});

test('steps under a mask count towards maxSteps', async () => {
  const step = { op: 'underMask', linear: LEFT_HALF, steps: [...INVERT, ...INVERT] };
  await withEngine({ backend: 'cpu', maxSteps: 2 }, (limited) => {
    expect(() => limited.fromPixels(grayRow([0])).apply([step])).toThrow(/3 steps are over the limit of 2/);
  });
});
