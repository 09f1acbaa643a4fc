// The CPU backend's paths for opaque bytes and for copied rows, on images that take several blocks and tiles.

import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import { boxBlur, convolve, gaussianBlur } from '../reference/operations/blur.js';
import { colorMatrix, exposure, invert } from '../reference/operations/color.js';
import { crop, flip, pad } from '../reference/operations/moves.js';
import { rotate } from '../reference/operations/warps.js';
import { checkProperty, expectPixels } from '../support/expectations.js';
import { flat, noise, paint, seededRandom } from '../support/images.js';

const SPECS = { boxBlur, colorMatrix, convolve, crop, flip, gaussianBlur, invert, pad, rotate };
const [alone, several] = await Promise.all([1, 5].map((threads) => createEngine({ backend: 'cpu', threads })));
afterAll(() => Promise.all([alone.dispose(), several.dispose()]));

async function checkStep(source, { op, ...parameters }, options = SPECS[op].compare?.(parameters, 'u8')) {
  const [one, other] = await Promise.all(
    [alone, several].map((kiln) => kiln.fromPixels(source)[op](parameters).pixels()),
  );
  expectPixels(one, SPECS[op].reference(fromPixels(source), parameters), options);
  expect(Buffer.from(one.data.buffer).equals(Buffer.from(other.data.buffer)), 'the same in any tiles').toBe(true);
}

/** Black and white alone, which make the largest sums and errors. */
function harsh(width, height, seed) {
  const random = seededRandom(seed);
  return paint(width, height, () => [Math.round(random()), Math.round(random()), 1, 1]);
}

const anyImage = fc
  .tuple(fc.integer({ min: 1, max: 560 }), fc.integer({ min: 1, max: 12 }), fc.nat())
  .map((shape) => harsh(...shape));
const anyBorder = fc.constantFrom('clamp', 'mirror', 'wrap');
const between = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((value) => value / 1000);
const rowsOf = (entry, width, height) =>
  fc.array(fc.array(entry, { minLength: width, maxLength: width }), { minLength: height, maxLength: height });
const oddSide = fc.integer({ min: 0, max: 4 }).map((radius) => 2 * radius + 1);

test('a Gaussian of bytes is well within a level at any σ', () =>
  checkProperty(fc.tuple(anyImage, between(0, 8), anyBorder), ([source, sigma, border]) =>
    checkStep(source, { op: 'gaussianBlur', sigma, border }, { tolerance: 0.7 / 255 }),
  ));

test('a box of bytes is rounded exactly', () =>
  checkProperty(fc.tuple(anyImage, fc.nat(20), anyBorder), ([source, radius, border]) =>
    checkStep(source, { op: 'boxBlur', radius, border }, { exact: true }),
  ));

test('white stays white in the largest box of bytes, and in the next', async () => {
  const white = flat(5, 2, [255, 255, 255, 255]);
  for (const radius of [1450, 1451]) expect(await alone.fromPixels(white).boxBlur(radius).pixels()).toEqual(white);
});

test('kernels of any scale are within a level', () => {
  const anyKernel = fc.tuple(oddSide, oddSide).chain(([width, height]) => rowsOf(between(-2, 3), width, height));
  const anyDivisor = fc.constantFrom(undefined, 0.01, 1, 7, 1e6);
  return checkProperty(fc.tuple(anyImage, anyKernel, anyDivisor, between(-1, 1)), ([source, kernel, divisor, offset]) =>
    checkStep(source, { op: 'convolve', kernel, divisor, offset }),
  );
});

test('the widest kernel of bytes, one wider, and one of zeros', async () => {
  const row = (length) => [Array.from({ length }, (_, x) => 1 + (x % 3))];
  for (const kernel of [row(65), row(67), [[0, 0, 0]]]) await checkStep(harsh(530, 2, 1), { op: 'convolve', kernel });
});

test('a colour matrix of bytes is within a level, and keeps alpha', () =>
  checkProperty(fc.oneof(rowsOf(between(-1, 1), 4, 3), rowsOf(between(-4.2, 4.2), 4, 3)), (matrix) =>
    checkStep(noise(67, 9, { translucent: true }), { op: 'colorMatrix', matrix }, { tolerance: 0.6 / 255 }),
  ));

test('exposure is right on both sides of the knee in sRGB', async () => {
  const ramp = paint(4096, 1, (x) => [x / 4095, x / 65535, 1 - x / 4095, 1], 'u16');
  for (const stops of [-32, -6, -0.5, 0, 0.5, 6, 32]) {
    const pixels = await alone.fromPixels(ramp).exposure(stops).pixels();
    expectPixels(pixels, exposure.reference(fromPixels(ramp), { stops }));
  }
});

test.each([
  { op: 'gaussianBlur', sigma: 1.3 },
  { op: 'boxBlur', radius: 2 },
  { op: 'convolve', kernel: [[1], [-2], [5]] },
  { op: 'invert' },
  { op: 'flip', axis: 'horizontal' },
  { op: 'rotate', degrees: 90 },
  { op: 'rotate', degrees: 180 },
  { op: 'rotate', degrees: 270 },
])('$op is right across tiles', (step) => checkStep(noise(803, 271), step));

test.each([
  { op: 'flip', axis: 'vertical' },
  { op: 'crop', x: 3, y: 1, width: 797, height: 669 },
  { op: 'pad', all: 9, left: 2, border: 'wrap' },
])('$op is right across bands of copied rows', (step) => checkStep(noise(803, 671), step));
