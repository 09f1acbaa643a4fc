import { expect, test } from 'vitest';
import { COLOR_SPACES } from '../../../src/core/color-spaces.ts';
import { gradientImage } from '../../reference/gradient.js';
import { describeBackends } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { FORMATS } from '../../support/images.js';
import { kiln } from '../files/support.js';

const SIZE = { width: 37, height: 22 };
// biome-ignore format: a table
const RGBA = {
  '#c63': [0.8, 0.4, 0.2, 1], '#36c9': [0.2, 0.4, 0.8, 0.6], '#666': [0.4, 0.4, 0.4, 1],
  white: [1, 1, 1, 1], transparent: [0, 0, 0, 0],
};

// The stops as they are given, their places, and where the gradient lies.
// biome-ignore format: a table
const GRADIENTS = [
  [['#c63', '#36c9', 'transparent'], [0, 0.5, 1], { linear: [0.1, 0.9, 0.8, 0.2] }],
  [[['#c63', 0.2], 'white', '#666', ['#36c9', 0.8]], [0.2, 0.4, 0.6, 0.8], { radial: [0.4, 0.5, 0.7, 0.3] }],
  [['#666', 'white'], [0, 1], {}],
  [['white', ['#c63', 0.5], ['#666', 0.3], ['white', 2]], [0, 0.5, 0.5, 2], {}],
];

describeBackends('new images', (kiln) => {
  test.each(FORMATS)('a colour in %s, in every space', async (format) => {
    for (const colorSpace of COLOR_SPACES) {
      for (const name of ['#c63', '#36c9', '#666']) {
        const options = { ...SIZE, format, colorSpace };
        const image = kiln.fromColor(name, options);
        expect(image.colorSpace).toBe(colorSpace);
        expectPixels(await image.pixels(), gradientImage([[RGBA[name], 0]], options));
      }
    }
  });

  test.each([
    ['u8', 'srgb'],
    ['u16', 'display-p3'],
    ['f32', 'srgb-linear'],
  ])('gradients in %s and %s', async (format, colorSpace) => {
    for (const [stops, places, placement] of GRADIENTS) {
      const options = { ...SIZE, format, colorSpace, ...placement };
      const plain = stops.map((stop, i) => [RGBA[[stop].flat()[0]], places[i]]);
      expectPixels(await kiln.fromGradient(stops, options).pixels(), gradientImage(plain, options));
    }
  });
});

test('a new image takes no memory until it is needed', async () => {
  const image = kiln.fromGradient(['black', 'white'], { width: 16_000, height: 16_000, format: 'f32' });
  expect([image.width, image.height, image.format]).toEqual([16_000, 16_000, 'f32']);
  await expectKilnError(
    () => kiln.fromColor('red', { width: 20_000, height: 20_000 }),
    'too-large',
    'fromColor',
    'maxPixels',
  );
});

test.each([
  ['fromColor', 'reddish', SIZE, 'the colour must be a CSS colour'],
  ['fromColor', 'red', undefined, 'width is missing'],
  ['fromGradient', ['red'], SIZE, 'stops must be a list of 2 to 32 stops'],
  ['fromGradient', ['red', 'blew'], SIZE, 'stops[1] must be a CSS colour'],
  ['fromGradient', ['red', ['blue', '50%']], SIZE, 'the place of stops[1] must be a number'],
  ['fromGradient', ['red', 'blue'], { ...SIZE, linear: [1, 1, 1, 1] }, 'two different points'],
  ['fromGradient', ['red', 'blue'], { ...SIZE, radial: [1, 1, 0, 1] }, 'radii over 0'],
  ['fromGradient', ['red', 'blue'], { ...SIZE, linear: [0, 0, 1, 1], radial: [1, 1, 1, 1] }, 'left out where linear'],
])('%s refuses %j with %j', (method, first, options, message) =>
  expectKilnError(() => kiln[method](first, options), 'invalid-parameter', method, message),
);
