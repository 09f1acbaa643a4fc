import { expect, test } from 'vitest';
import { matchTemplate } from '../../src/vision/index.ts';
import { lumaPlane, scoreAt } from '../reference/features.js';
import { describeBackends, engineFor, hardwareEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { flat, noise, noiseOfChannels, paint } from '../support/images.js';

/** Holds every `stride`th score to the reference, and the best to the scores. */
async function expectScores(kiln, source, pattern, stride = 1) {
  const { x, y, score, scores } = await matchTemplate(kiln.fromPixels(source), kiln.fromPixels(pattern));
  const { width, height, data } = await scores.pixels();
  expect([width, height, scores.format]).toEqual([
    source.width - pattern.width + 1,
    source.height - pattern.height + 1,
    'f32',
  ]);
  const values = data.filter((_, i) => i % 4 === 0);
  const [image, template] = [source, pattern].map(lumaPlane);
  let worst = 0;
  for (let at = 0; at < values.length; at += stride) {
    worst = Math.max(worst, Math.abs(values[at] - scoreAt(image, template, at % width, Math.floor(at / width))));
  }
  expect(worst).toBeLessThan(0.002);
  expect(score).toBe(values.reduce((a, b) => Math.max(a, b)));
  expect(y * width + x).toBe(values.indexOf(score));
}

describeBackends('matchTemplate', (kiln) => {
  test.each([
    ['in many blocks', noise(131, 70, { translucent: true }), noise(5, 4, { seed: 2 }), 1],
    ['grey, and of two depths', noiseOfChannels(1, 45, 23, { format: 'u16' }), noise(12, 9, { format: 'f32' }), 1],
    ['with a template as large as the image', noise(13, 9), noise(13, 9, { seed: 2 }), 1],
    ['in one row', noise(50, 1), noise(7, 1, { seed: 2 }), 1],
    ['with a template of one pixel', noise(9, 9), noise(1, 1), 1],
    ['with a template too tall for one sweep', noise(12, 700), noise(9, 600, { seed: 2 }), 7],
  ])('gives the correlation coefficients %s', (_, ...args) => expectScores(kiln, ...args));

  test('scores one level of difference on white beside black, and gives 0 where it is flat', () => {
    const level = (x, y) => (x < 20 ? 0 : x % 29 === 0 && y % 23 === 0 ? 254 / 255 : 1);
    const source = paint(100, 60, (x, y) => [level(x, y), level(x, y), 1, 1]);
    const faint = paint(16, 12, (x, y) => [0.4, 0.4, (x * y) % 5 === 0 ? 0.404 : 0.4, 1]);
    return Promise.all(
      [noise(16, 12), faint, flat(16, 12, [77, 3, 9, 255])].map((it) => expectScores(kiln, source, it, 3)),
    );
  });

  test('finds a part in another brightness, past NaN and infinity, in a joined request', async () => {
    const source = noise(60, 40, { format: 'f32' });
    const part = kiln.fromPixels(source).crop({ x: 31, y: 17, width: 9, height: 8 }).brightness(0.5);
    source.data.set([Number.NaN, Infinity, -Infinity], 4 * (5 * 60 + 5));
    const image = kiln.fromPixels(source);
    const { match } = await kiln.run({ match: matchTemplate(image, part), small: image.resize(8) });
    expect(match).toMatchObject({ x: 31, y: 17, score: expect.closeTo(1, 3) });
    expect(kiln.lastProfile.passes.map(({ name }) => name).join()).toMatch(/matchTemplate.*resize/);
    expect((await match.scores.pixels()).data.every((it) => Math.abs(it) <= 1)).toBe(true);
  });
});

test('matchTemplate is right in the form that a card runs', async () =>
  expectScores(await hardwareEngine(), noise(45, 23), noise(5, 4, { seed: 2 })));

test('matchTemplate names bad input', async () => {
  const [image, foreign] = [await engineFor('cpu'), await engineFor('gpu')].map((it) => it.fromPixels(noise(8, 8)));
  const tall = image.resize({ width: 2, height: 9 });
  await expectKilnError(() => matchTemplate(image, tall), 'invalid-parameter', 'must fit in the image, 8×8, got 2×9');
  await expectKilnError(() => matchTemplate(image, 'logo.png'), 'invalid-parameter', 'template must be an image');
  await expectKilnError(() => matchTemplate(null, image), 'invalid-parameter', 'image must be an image');
  await expectKilnError(() => matchTemplate(image, foreign), 'invalid-parameter', 'another engine');
  await expectKilnError(() => matchTemplate(image, image, { signal: AbortSignal.abort() }), 'aborted');
});
