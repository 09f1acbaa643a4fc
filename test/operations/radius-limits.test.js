import { afterAll, describe, expect, test } from 'vitest';
import { createEngine, listOperations } from '../../src/node/index.ts';
import { BACKENDS, engineFor, withEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { channelOf, grayRow, noise } from '../support/images.js';
import { expectStep } from '../support/spatial.js';

const ones = (width, height) => Array.from({ length: height }, () => new Array(width).fill(1));

test.each([
  [{ op: 'median', radius: 101 }, 100],
  [{ op: 'bilateral', radius: 51 }, 50],
  [{ op: 'erode', radius: 1001 }, 1000],
  [{ op: 'convolve', kernel: ones(1, 129) }, 63],
])('a filter past its own limit is refused: %#', async (step, limit) => {
  const image = (await engineFor('cpu')).fromPixels(noise(3, 3));
  await expectKilnError(() => image.apply([step]), 'too-large', step.op, `limit of ${limit},`, 'maxRadius');
  expect(listOperations().find(({ name }) => name === step.op).maxRadius).toBe(limit);
});

test('maxRadius lowers the limit of every filter that has a size', () =>
  withEngine({ backend: 'cpu', maxRadius: 6 }, async (kiln) => {
    const image = kiln.fromPixels(noise(3, 3));
    const sized = listOperations().filter(
      ({ parameters }) => parameters.border && ['radius', 'sigma', 'kernel'].some((key) => key in parameters),
    );
    expect(sized.length).toBeGreaterThan(8);
    for (const { name, bare } of sized) {
      const sizes = { radius: [6, 7], sigma: [2, 2.1], kernel: [ones(13, 1), ones(15, 1)] }[bare];
      // Their first parameter is no size.
      const first = { denoise: { sigma: 0.1 }, morphology: { kind: 'open' } }[name];
      const [within, over] = first ? [6, 7].map((radius) => ({ ...first, radius })) : sizes;
      expect(image[name](within).width).toBe(3);
      await expectKilnError(() => image[name](over), 'too-large', 'radius of 7 pixels is over the limit of 6');
    }
    await expectKilnError(() => image.gaussianBlur({ radius: 4.1 }), 'too-large', 'radius of 7');
    expect(image.dropShadow({ blur: 2, y: 0 }).width).toBe(15);
    await expectKilnError(() => image.dropShadow('70%'), 'too-large', 'dropShadow', 'radius of 7');
  }));

describe.each(BACKENDS)('with maxRadius raised (%s)', async (backend) => {
  const kiln = await createEngine({ backend, maxRadius: 10_000 });
  afterAll(() => kiln.dispose());

  test('a median counts more than 65,535 pixels of one level', async () => {
    await expectStep(kiln, noise(2, 2), { op: 'median', radius: 300 });
    expect(
      channelOf(
        await kiln
          .fromPixels(grayRow([9, 9, 200]))
          .median(500)
          .pixels(),
        0,
      ),
    ).toEqual([9, 9, 200]);
  });

  test('dilate reaches 10,000 pixels, and no further', async () => {
    const row = grayRow(Array.from({ length: 10_003 }, (_, x) => (x === 0 ? 200 : 5)));
    const end = kiln.fromPixels(row).dilate(10_000).crop({ x: 9_999, width: 4, height: 1 });
    expect(channelOf(await end.pixels(), 0)).toEqual([200, 200, 5, 5]);
  });

  test('bilateral takes its largest disc', () =>
    expectStep(kiln, noise(2, 1), { op: 'bilateral', radius: 400, sigmaColor: 1, border: 'wrap' }));
});
