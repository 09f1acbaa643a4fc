import { expect, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { allPairsDistances } from '../../reference/masks.js';
import { describeBackends, engineFor } from '../../support/engines.js';
import { expectKilnError } from '../../support/expectations.js';
import { channelOf, seededRandom } from '../../support/images.js';
import { maskFrom, pixelsOf, randomMask } from '../../support/masks.js';

/** A band has 32 rows, and a row is settled in steps that are powers of 4. */
const SIDES = [1, 2, 5, 16, 17, 31, 32, 33, 64, 65, 97, 257];
/** A card's square root may be off in the last two bits. */
const PRECISION = 2 ** -21;

async function expectDistances(kiln, mask) {
  const actual = channelOf(await kiln.fromPixels(pixelsOf(mask)).distance().pixels(), 0);
  const expected = allPairsDistances(mask);
  const wrong = expected.findIndex((it, i) => it !== actual[i] && !(Math.abs(actual[i] / it - 1) <= PRECISION));
  expect(wrong, `${mask.width}×${mask.height}: expected ${expected[wrong]}, got ${actual[wrong]}`).toBe(-1);
}

const PATTERNS = {
  'no background': maskFrom(70, 40, () => true),
  'no foreground': maskFrom(70, 40, () => false),
  'one far corner': maskFrom(1100, 70, (x, y) => x < 1099 || y < 69),
  'distances that pass 224 and 256 from row to row, and come back': maskFrom(3, 700, (x, y) => x > 0 || y % 699 > 0),
  'rows whose distances just reach 224': maskFrom(449, 9, (x, y) => y > 0 || (x !== 1 && x !== 447)),
  'a diagonal': maskFrom(150, 150, (x, y) => x !== y),
  'a disc, whose middle is as near to all of its rim': maskFrom(91, 91, (x, y) => Math.hypot(x - 45, y - 45) < 45),
  'the longest row that a GPU takes': maskFrom(65_535, 1, (x) => x > 0),
  'the longest column': maskFrom(1, 65_535, (_, y) => y > 0),
};

describeBackends('distance agrees with all pairs', (kiln) => {
  test('on random masks', async () => {
    const random = seededRandom(4);
    const pick = (list) => list[Math.floor(random() * list.length)];
    for (let seed = 0; seed < 40; seed++) {
      await expectDistances(kiln, randomMask(pick(SIDES), pick(SIDES), pick([0.9, 0.99, 0.999]), seed));
    }
  });

  test.each(Object.keys(PATTERNS))('with %s', (name) => expectDistances(kiln, PATTERNS[name]));
});

test('in tiles, distances reach far past their own', async () => {
  const { device } = await engineFor('gpu');
  const kiln = await createEngine({ backend: 'gpu', device, memoryBudget: 2 ** 19 });
  const mask = randomMask(701, 403, 0.9999, 2);
  expect(kiln.fromPixels(pixelsOf(mask)).distance().explain().passes[0].tiling).toMatch('in tiles');
  await expectDistances(kiln, mask);
  await kiln.dispose();
});

test('a diagonal past 16 bits is for the CPU', async () => {
  const mask = maskFrom(70_000, 2, (x, y) => x > 0 || y > 0);
  await expectDistances(await engineFor('cpu'), mask);
  const onGpu = (await engineFor('gpu')).fromPixels(pixelsOf(mask)).distance();
  await expectKilnError(() => onGpu.pixels(), 'too-large', 'distance: the image is 70000×2');
});
