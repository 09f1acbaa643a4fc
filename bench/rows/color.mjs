import assert from 'node:assert/strict';
import { pixelAt } from '../../test/reference/image.js';
import { combine, joinChannels, mix } from '../../test/reference/operations/arithmetic.js';
import { vignetteOf } from '../../test/reference/operations/color.js';
import { claheOf, otsuLevel, rangeOf } from '../../test/reference/operations/histogram.js';
import { composite, mask } from '../../test/reference/operations/layers.js';
import { lut } from '../../test/reference/operations/tables.js';
import { cubeText, randomTable } from '../../test/support/cube.js';
import { makeFrame } from '../lib/frames.mjs';
import { imageRow } from '../lib/image-row.mjs';

export const FIVE_STEPS = [
  { op: 'saturate', amount: 1.4 },
  { op: 'brightness', amount: 1.1 },
  { op: 'contrast', amount: 1.2 },
  { op: 'hueRotate', degrees: 30 },
  { op: 'invert' },
];
const S_CURVE = [0, 0.25, 0.75, 1].map((x) => [x, x * x * (3 - 2 * x)]);

const colorAt = (pixels, x, y) => pixelAt(pixels, x, y, 'mirror').map((level) => level / 255);
const imageOf = (color) => ({ width: 1, height: 1, format: 'u8', data: color });
const lumaBin = ([r, g, b]) => Math.floor((Math.round(255 * (299 * r + 587 * g + 114 * b)) + 500) / 1000);

/** Checks pixels along the top left of the diagonal, against `expected(color, x, y)`. */
function checkSamples(source, result, expected) {
  for (let step = 0; step < 200; step++) {
    const [x, y] = [source.width, source.height].map((size) => Math.floor((size * step) / 1000));
    const got = colorAt(result, x, y);
    for (const [channel, value] of expected(colorAt(source, x, y), x, y).entries()) {
      assert.ok(Math.abs(got[channel] - Math.min(1, Math.max(0, value))) <= 1 / 255, `at ${x}, ${y}`);
    }
  }
}

function countLuma({ data }) {
  const counts = new Uint32Array(256);
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] > 0) counts[Math.floor((299 * data[i] + 587 * data[i + 1] + 114 * data[i + 2] + 500) / 1000)]++;
  }
  return counts;
}

/** A row for a step that looks at the whole frame. `referenceFor(source)` gives what `checkSamples` takes. */
function wholeFrameRow(step, referenceFor) {
  const check = (source, result) => checkSamples(source, result, referenceFor(source));
  return imageRow({ name: step.op, steps: [step], check });
}

/** A row for a step with an input. `make(context)` gives the step, and what `checkSamples` takes. */
function inputRow(name, make) {
  return {
    name,
    async prepare(context) {
      const { step, expected } = await make(context);
      return imageRow({ steps: [step], check: (source, result) => checkSamples(source, result, expected) }).prepare(
        context,
      );
    },
  };
}

/** The parameters in `keys` are given a translucent frame. */
function layerRow(name, { reference }, step, keys = ['image']) {
  return inputRow(name, ({ kiln, pixels }) => {
    const layer = makeFrame('translucent', pixels.width, pixels.height);
    const stepWith = (image) => ({ ...step, ...Object.fromEntries(keys.map((key) => [key, image])) });
    return {
      step: stepWith(kiln.fromPixels(layer, { copy: false })),
      expected: (color, x, y) => reference(imageOf(color), stepWith(imageOf(colorAt(layer, x, y)))).data,
    };
  });
}

/** An opaque frame would have nothing to flatten. */
const flattenRow = {
  name: 'flatten',
  prepare({ kiln, pixels: { width, height } }) {
    const pixels = makeFrame('translucent', width, height);
    const image = kiln.fromPixels(pixels, { copy: false });
    return imageRow({ steps: [{ op: 'flatten' }] }).prepare({ kiln, pixels, image });
  },
};

const lutRow = inputRow('lut 33³', async ({ kiln }) => {
  const table = randomTable({ cube: { size: 33 } });
  return {
    step: { op: 'lut', table: await kiln.openLut(Buffer.from(cubeText(table))) },
    expected: (color) => lut.reference(imageOf(color), { table }).data,
  };
});

/** Noise reads the table all over, which no picture does. */
const lutOnPhotoRow = {
  name: 'lut 33³ on a photo',
  prepare(stage) {
    const pixels = makeFrame('photo', stage.pixels.width, stage.pixels.height);
    return lutRow.prepare({ ...stage, pixels, image: stage.kiln.fromPixels(pixels, { copy: false }) });
  },
};

export default [
  imageRow({ name: 'five colour steps', steps: FIVE_STEPS }),
  ...[
    { op: 'grayscale' },
    { op: 'invert' },
    { op: 'sepia' },
    { op: 'gamma', gamma: 2.2 },
    { op: 'levels', black: 0.1, white: 0.9 },
    { op: 'exposure', stops: 0.5 },
    { op: 'whiteBalance', temperature: 0.3 },
    { op: 'threshold', level: 0.5 },
    { op: 'vibrance', amount: 0.6 },
    { op: 'curves', points: S_CURVE },
    { op: 'channel', name: 'green' },
    { op: 'inRange', min: [330, 0.2, 0.3], max: [60, 1, 1], space: 'hsv' },
  ].map((step) => imageRow({ name: step.op, steps: [step] })),
  wholeFrameRow({ op: 'vignette' }, (source) => vignetteOf(source, {})),
  wholeFrameRow({ op: 'clahe' }, (source) => {
    const change = claheOf({ ...source, format: 'u8' }, (x, y) => colorAt(source, x, y), {});
    return (color, x, y) => change(color.slice(0, 3), x, y);
  }),
  wholeFrameRow({ op: 'otsu' }, (source) => {
    const level = otsuLevel(countLuma(source));
    return (color) => [Number(lumaBin(color) > level)];
  }),
  wholeFrameRow({ op: 'autoLevels', mode: 'luma' }, (source) => {
    const [low, high] = rangeOf(countLuma(source), 0.001);
    return ([red]) => [high > low ? (255 * red - low) / (high - low) : red];
  }),
  lutRow,
  lutOnPhotoRow,
  layerRow('composite', composite, { op: 'composite' }),
  layerRow('composite soft-light', composite, { op: 'composite', mode: 'soft-light' }),
  layerRow('composite hue', composite, { op: 'composite', mode: 'hue' }),
  layerRow('mask', mask, { op: 'mask' }),
  flattenRow,
  layerRow('combine difference', combine, { op: 'combine', mode: 'difference' }),
  layerRow('combine divide', combine, { op: 'combine', mode: 'divide' }),
  layerRow('mix', mix, { op: 'mix', amount: 0.4 }),
  layerRow('mix under a mask', mix, { op: 'mix', amount: 0.8 }, ['image', 'mask']),
  layerRow('joinChannels', joinChannels, { op: 'joinChannels' }, ['green', 'blue']),
];
