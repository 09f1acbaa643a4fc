// An image that is too large for the device is cut into tiles, or goes to the CPU.
import { afterAll, expect, test } from 'vitest';
import { createEngine } from '../../src/node/index.ts';
import { findContours, findCorners, findLines, matchTemplate } from '../../src/vision/index.ts';
import { engineFor, plainDevice, posingAsHardware, withLimits } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { pixelsOf, randomMask } from '../support/masks.js';

const device = posingAsHardware(withLimits(await plainDevice(), { maxStorageBufferBindingSize: 2 ** 15 }));
const warnings = [];
const auto = await createEngine({ device, onWarning: (message) => warnings.push(message) });
const named = await createEngine({ backend: 'gpu', device });
afterAll(() => Promise.all([auto.dispose(), named.dispose()]).then(() => device.destroy()));

const SOURCE = pixelsOf(randomMask(330, 150, 0.5, 3, 4));
const cpu = (await engineFor('cpu')).fromPixels(SOURCE);

// The other files here hold the CPU's results to their references.
test('findContours packs its mask in tiles', async () => {
  expect(await findContours(named.fromPixels(SOURCE))).toEqual(await findContours(cpu));
});

const PART = { x: 200, y: 90, width: 30, height: 30 };

test.each([
  ['matchTemplate', async (image) => ({ ...(await matchTemplate(image, image.crop(PART))), scores: undefined })],
  ['findCorners', findCorners],
  ['findLines', findLines],
])('%s runs on the CPU, unless the GPU was asked for by name', async (_, find) => {
  expect(await find(auto.fromPixels(SOURCE))).toEqual(await find(cpu));
  expect(warnings.pop()).toMatch('ran on the CPU');
  await expectKilnError(() => find(named.fromPixels(SOURCE)), 'too-large', 'use the CPU backend');
});
