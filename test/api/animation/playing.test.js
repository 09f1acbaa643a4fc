import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { playGif } from '../../reference/animation.js';
import {
  firstDifference,
  framePixels,
  growingRow,
  openGif,
  randomGif,
  seededIntegers,
} from '../../support/animations.js';
import { describeBackends, engineFor, plainEngine, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { writeGif } from '../../support/gif.js';
import { noise } from '../../support/images.js';

const SEED = fc.integer({ min: 0, max: 2 ** 30 });
const [RED, GREEN, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const PALETTE = [RED, GREEN, BLUE, RED].map((color) => color.slice(0, 3));

async function expectToPlay(kiln, gif) {
  expect(firstDifference(await framePixels(await openGif(kiln, gif)), playGif(gif))).toBe(-1);
}

/** Patches of every kind, on a canvas so large that it is cut into tiles. */
function largeGif(side) {
  const below = seededIntegers(side);
  const patch = (x, y, width, height, more) => {
    const indices = Array.from({ length: width * height }, () => below(4));
    return { x, y, width, height, indices, minCodeSize: 2, ...more };
  };
  const frames = [
    patch(3, 1, side - 5, side - 2),
    patch(side >> 1, 7, 61, side, { transparent: 1, disposal: 2 }),
    patch(1, side - 40, side, 33, { disposal: 3, interlaced: true }),
    patch(5, 5, 9, 9),
  ];
  return { width: side, height: side, palette: PALETTE, frames };
}

describeBackends('playing a GIF', (kiln, backend) => {
  test('a rectangle is cleared or restored after its frame has been shown', async () => {
    const frames = [
      { width: 3, height: 1, indices: [0, 0, 0] },
      { x: 1, width: 1, height: 1, indices: [1], disposal: 2 },
      { x: 1, width: 2, height: 1, indices: [3, 2], transparent: 3, disposal: 3 },
      { width: 1, height: 1, indices: [1] },
    ];
    const played = await framePixels(await openGif(kiln, { width: 3, height: 1, palette: PALETTE, frames }));
    const expected = [
      [RED, RED, RED],
      [RED, GREEN, RED],
      [RED, CLEAR, BLUE],
      [GREEN, CLEAR, RED],
    ];
    expect(played.map((frame) => [...frame])).toEqual(expected.map((frame) => frame.flat()));
  });

  test('random animations match a plain compositor', () =>
    checkProperty(SEED, (seed) => expectToPlay(kiln, randomGif(seed)), backend === 'cpu' ? 150 : 25));

  test('short data, long data and indices past 255 match it too', () =>
    withEngine({ backend, device: kiln.device, onWarning() {} }, (quiet) =>
      checkProperty(SEED, (seed) => expectToPlay(quiet, randomGif(seed, { odd: true })), backend === 'cpu' ? 100 : 10),
    ));

  test('seeking in any order, and several at once, gives the same frames', () =>
    checkProperty(
      fc.tuple(SEED, fc.array(fc.nat(69), { minLength: 12, maxLength: 12 })),
      async ([seed, order]) => {
        const gif = randomGif(seed, { side: 8, frameCount: 70 });
        const [animation, expected] = [await openGif(kiln, gif), playGif(gif)];
        const seek = async (index) => (await (await animation.frame(index)).image.pixels()).data;
        const frames = [];
        for (const index of order.slice(0, 6)) frames.push(await seek(index));
        frames.push(...(await Promise.all(order.slice(6).map(seek))));
        expect(
          firstDifference(
            frames,
            order.map((index) => expected[index]),
          ),
        ).toBe(-1);
      },
      backend === 'cpu' ? 25 : 2,
    ));

  test('frames that are kept stay right after the iteration, whether or not they were looked at', async () => {
    const gif = growingRow(60);
    const kept = [];
    for await (const { image, index } of (await openGif(kiln, gif)).frames()) {
      if (index % 7 === 0) await image.pixels();
      kept.push(image);
    }
    const frames = [];
    for (const image of kept.toReversed()) frames.unshift((await image.pixels()).data);
    expect(firstDifference(frames, playGif(gif))).toBe(-1);
  });

  test('a frame takes operations like any image', async () => {
    const gif = randomGif(5, { frameCount: 4 });
    const { image } = await (await openGif(kiln, gif)).frame(3);
    const still = kiln.fromPixels({ ...gif, data: playGif(gif)[3] });
    expect(await image.saturate(0.5).pixels()).toEqual(await still.saturate(0.5).pixels());
  });
});

describe('the work that it takes', () => {
  /** Calls `use` with an engine, and a function that gives the number of patches drawn since it was last called. */
  function countingPatches(use) {
    const drawn = [];
    const onPlan = (plan) => drawn.push(...plan.passes.filter(({ name }) => name === 'patch'));
    return withEngine({ backend: 'cpu', onPlan }, (kiln) => use(kiln, () => drawn.splice(0).length));
  }

  test('streaming draws each patch once, and a seek starts from a checkpoint', () =>
    countingPatches(async (kiln, drawn) => {
      const animation = await openGif(kiln, growingRow(340));
      await framePixels(animation);
      expect(drawn()).toBe(340);
      await (await animation.frame(259)).image.pixels();
      expect(drawn()).toBeLessThanOrEqual(20);
    }));

  test('playing backwards draws a few patches for each frame', () =>
    countingPatches(async (kiln, drawn) => {
      const gif = growingRow(600);
      expect(firstDifference(await framePixels((await openGif(kiln, gif)).reverse()), playGif(gif).reverse())).toBe(-1);
      expect(drawn()).toBeLessThan(4 * 600);
    }));

  test('a seek goes back no further than a frame that hides all before it', () =>
    countingPatches(async (kiln, drawn) => {
      const gif = growingRow(50);
      gif.frames[47] = { width: 50, height: 1, indices: Array(50).fill(1) };
      await (await (await openGif(kiln, gif)).frame(49)).image.pixels();
      expect(drawn()).toBe(3);
    }));

  test('only the indices go to the GPU: here one padded row', async () => {
    const kiln = await engineFor('gpu');
    const uploaded = [];
    for await (const { image } of (await openGif(kiln, growingRow(10))).frames()) {
      await image.pixels();
      uploaded.push(kiln.lastProfile.bytesUploaded);
    }
    expect(uploaded).toEqual(Array(10).fill(16));
  });
});

test('a canvas that the CPU cuts into strips', async () => expectToPlay(await engineFor('cpu'), largeGif(901)));

test('a canvas that the GPU cuts into tiles', async () => {
  const { device } = await engineFor('gpu');
  await withEngine({ device, memoryBudget: 2 ** 16 }, (kiln) => expectToPlay(kiln, largeGif(131)));
});

test('a GPU with the default limits', async () => expectToPlay(await plainEngine(), randomGif(2)));

describe('opening', async () => {
  const kiln = await engineFor('cpu');

  test('gives the size, the delays and the repeats', () =>
    checkProperty(SEED, async (seed) => {
      const gif = randomGif(seed);
      const delaysMs = gif.frames.map(({ delayMs = 0 }) => delayMs);
      const { width, height, repeats } = gif;
      const expected = { width, height, repeats, delaysMs, frameCount: delaysMs.length, warnings: [] };
      expect(await openGif(kiln, gif)).toMatchObject(expected);
    }));

  test.each(['clear', 'carry on'])('a table that fills up: %s', (whenFull) => {
    const below = seededIntegers(3);
    const indices = [...Array(9000).fill(2), ...Array.from({ length: 51000 }, () => below(4))];
    const frames = [{ width: 300, height: 200, indices, minCodeSize: 2, lzw: { whenFull } }];
    return expectToPlay(kiln, { width: 300, height: 200, palette: PALETTE, frames });
  });

  test("the caller's bytes may be reused", async () => {
    const gif = randomGif(1);
    const bytes = writeGif(gif);
    const animation = await kiln.openAnimation(bytes);
    bytes.fill(0);
    expect(firstDifference(await framePixels(animation), playGif(gif))).toBe(-1);
  });

  test('a still is an animation of one frame', async () => {
    const pixels = noise(5, 3, { translucent: true });
    const animation = await kiln.openAnimation(await kiln.fromPixels(pixels).encode('png'));
    expect(animation).toMatchObject({ width: 5, height: 3, frameCount: 1, repeats: 0, delaysMs: [0] });
    expect(await framePixels(animation)).toEqual([pixels.data]);
  });

  test('a frame that does not exist is refused', async () => {
    const animation = await openGif(kiln, growingRow(3));
    for (const index of [3, -1, 0.5, '1'])
      await expectKilnError(() => animation.frame(index), 'invalid-parameter', /0 to 2/);
  });

  test('a signal stops the stream', async () => {
    const stopper = new AbortController();
    const seen = [];
    const stream = async () => {
      for await (const { index } of (await openGif(kiln, growingRow(9))).frames({ signal: stopper.signal })) {
        if (seen.push(index) === 2) stopper.abort();
      }
    };
    await expectKilnError(stream, 'aborted');
    expect(seen).toEqual([0, 1]);
  });
});
