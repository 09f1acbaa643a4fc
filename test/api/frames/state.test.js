import { describe, expect, test } from 'vitest';
import { fromPixels, mapColors } from '../../reference/image.js';
import { blendFrames, temporalDenoise } from '../../reference/operations/temporal.js';
import { describeBackends, engineFor, hardwareEngine, withEngine } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { channelOf, flat, grayRow, noise, paint, seededRandom } from '../../support/images.js';
import { numberedY4m } from '../../support/videos.js';

const DELAY_MS = 50;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const gray = (level) => flat(2, 1, [level, level, level, 255]);

function animationOf(kiln, frames, asStream = false) {
  const images = frames.map((frame) => kiln.fromPixels(frame));
  return kiln.fromFrames(asStream ? images.values() : images, { delayMs: DELAY_MS });
}

/** Asks for no pixels until the last frame has come. */
async function played(animation) {
  const images = [];
  for await (const { image } of animation.frames()) images.push(image);
  return Promise.all(images.map((image) => image.pixels()));
}

const firstLevels = async (animation) => (await played(animation)).map(({ data }) => data[0]);

/** A picture that holds still under noise, but for a square that moves and a part that brightens. */
function noisyScene(width, height, count, { format = 'u8', deviation = 0.02 } = {}) {
  const random = seededRandom(width);
  const grain = () => deviation * 2 * (random() + random() + random() - 1.5);
  const clean = (i) => (x, y) => (Math.abs(x - 6 * i - 4) < 3 && y > 2 ? 0.9 : 0.3 + (y < 2 ? 0.012 * i : 0));
  const frames = times(count, (i) =>
    paint(width, height, (x, y) => [...times(3, () => clean(i)(x, y) + grain()), 1], format),
  );
  return { frames, clean };
}

async function expectRecursion(kiln, op, { next }, parameters, frames, options) {
  const results = await played(animationOf(kiln, frames).map((image) => image[op](parameters)));
  let last;
  for (const [i, frame] of frames.entries()) {
    last = last ? next(fromPixels(frame), last, parameters) : fromPixels(frame);
    expectPixels(results[i], last, options);
  }
}

/** Adds 1 to its own last result, so that a frame shows how many came before it in its history. */
function counting(kiln) {
  return (image) =>
    image.feedback((previous) =>
      previous.combine({ image: kiln.fromPixels(flat(image.width, image.height, [1, 1, 1, 255])), mode: 'add' }),
    );
}

describeBackends('state across frames', (kiln) => {
  test.each(['u8', 'f32'])('blendFrames on %s follows its formula', (format) => {
    const frames = times(7, (seed) => noise(31, 5, { format, seed, translucent: seed % 3 === 1 }));
    return expectRecursion(kiln, 'blendFrames', blendFrames, { amount: 0.7 }, frames, { weighted: true });
  });

  test('blendFrames leaves no ghost for good', async () => {
    const frames = times(60, (i) => gray(i === 0 ? 104 : 100));
    expect((await firstLevels(animationOf(kiln, frames).map((image) => image.blendFrames(0.9)))).at(-1)).toBe(100);
  });

  test.each([
    ['u8', 203, 7],
    ['u8', 1, 1],
    ['f32', 31, 5],
  ])('temporalDenoise on %s of %i×%i follows its formula', (format, width, height) => {
    const { frames } = noisyScene(width, height, 6, { format });
    return expectRecursion(kiln, 'temporalDenoise', temporalDenoise, { sigma: 0.015, amount: 0.8 }, frames);
  });

  test('temporalDenoise halves the noise of what is still, and leaves no trail', async () => {
    const { frames, clean } = noisyScene(90, 40, 14);
    const result = (await played(animationOf(kiln, frames).map((image) => image.temporalDenoise()))).at(-1);
    const errorsIn = (pixels, holds) =>
      channelOf(pixels, 1).flatMap((level, i) => {
        const [x, y] = [i % 90, Math.floor(i / 90)];
        return y > 4 && holds(x) ? level - 255 * clean(13)(x, y) : [];
      });
    const spread = (errors) => Math.hypot(...errors) / Math.sqrt(errors.length);
    const isSettled = (x) => x < 30;
    expect(spread(errorsIn(result, isSettled))).toBeLessThan(0.5 * spread(errorsIn(frames[13], isSettled)));
    // Where the square was a frame ago, and where it is now.
    const moved = errorsIn(result, (x) => x > 73 && x < 85);
    expect(Math.abs(moved.reduce((sum, it) => sum + it) / moved.length)).toBeLessThan(1);
    expect(spread(moved)).toBeLessThan(6);
  });

  test('autoLevels follows its range with the time constant, and jumps at a cut', async () => {
    const rows = [...times(4, (i) => [100, 120, 120, i < 1 ? 140 : 200]), [10, 20, 20, 50]];
    const chain = (image) => image.autoLevels({ clip: 0, smoothMs: 200 });
    const results = await played(animationOf(kiln, rows.map(grayRow)).map(chain));
    for (const [i, row] of rows.entries()) {
      const [low, high] = i < 4 ? [100, 200 - 60 * Math.exp((-i * DELAY_MS) / 200)] : [10, 50];
      const stretch = (rgb) => rgb.map((it) => (255 * it - low) / (high - low));
      expectPixels(results[i], mapColors(fromPixels(grayRow(row)), stretch));
    }
  });

  test('autoLevels leaves a flat frame alone, and starts afresh after it', async () => {
    const rows = [
      [100, 110],
      [105, 105],
      [100, 110],
    ].map(grayRow);
    const results = await played(animationOf(kiln, rows).map((image) => image.autoLevels({ clip: 0, smoothMs: 900 })));
    expect(results.flatMap((pixels) => channelOf(pixels, 0))).toEqual([0, 255, 105, 105, 0, 255]);
  });

  test.each(['u8', 'u16'])('equalize on %s does not flicker with a lamp that blinks', async (format) => {
    // The second pixel is the darker half's top, but for the frames in which the first outshines it.
    const frames = times(8, (i) => grayRow([i % 2 ? 130 : 100, 110, 120, 120]));
    const levelsWith = async (smoothMs) => {
      const chain = (image) => image.convert(format).equalize({ method: 'cdf', mode: 'luma', smoothMs }).convert('u8');
      return (await played(animationOf(kiln, frames).map(chain))).map(({ data }) => data[4]);
    };
    for (const [i, level] of (await levelsWith(0)).entries()) expect(level).toBeCloseTo(i % 2 ? 63.5 : 127, -0.3);
    let wanted = 127.5;
    for (const [i, level] of (await levelsWith(500)).entries()) {
      const own = i % 2 ? 63.75 : 127.5;
      wanted = own + Math.exp(-DELAY_MS / 500) * (wanted - own);
      expect(Math.abs(level - wanted)).toBeLessThan(1.3);
    }
  });

  test.each([false, true])('each use of a step has its own state (from an iterator: %s)', async (asStream) => {
    const [count, blacks] = [counting(kiln), times(9, () => gray(0))];
    const twice = (image) => count(image).combine({ image: count(image.invert().invert()), mode: 'add' });
    expect(await firstLevels(animationOf(kiln, blacks, asStream).map(twice))).toEqual(times(9, (i) => 2 * i + 2));
  });

  test('a second pass starts afresh, and a seek starts eight frames early', async () => {
    const counted = animationOf(
      kiln,
      times(30, () => gray(0)),
    ).map(counting(kiln));
    for (let pass = 0; pass < 2; pass++) expect(await firstLevels(counted)).toEqual(times(30, (i) => i + 1));
    const levelAt = async (index) => (await (await counted.frame(index)).image.pixels()).data[0];
    expect([await levelAt(20), await levelAt(21), await levelAt(3), await levelAt(3)]).toEqual([9, 10, 4, 4]);
    expect(await firstLevels(counted.trim(0, 4).reverse())).toEqual([4, 3, 2, 1]);
  });

  test('a step starts afresh where its size changes, or after a frame without it', async () => {
    const count = counting(kiln);
    const chain = (image, i) =>
      i === 4
        ? image
        : count(image.resize({ width: i < 2 ? 2 : 4, height: 1, fit: 'fill' })).crop({
            x: 0,
            y: 0,
            width: 2,
            height: 1,
          });
    expect(
      await firstLevels(
        animationOf(
          kiln,
          times(7, () => gray(0)),
        ).map(chain),
      ),
    ).toEqual([1, 2, 1, 2, 0, 1, 2]);
  });

  describe('on a video', () => {
    const counted = async (tags) => {
      const video = await kiln.openVideo(numberedY4m(30, { width: 2, height: 2, tags }));
      return video.map((image) => counting(kiln)(image.brightness(0)));
    };

    test('a seek and a trim start eight frames early, and a trim before the map does not', async () => {
      const video = await counted();
      const levelAt = async (timeMs) => (await (await video.frameAt(timeMs)).image.pixels()).data[0];
      expect([await levelAt(800), await levelAt(120), await levelAt(800)]).toEqual([9, 4, 9]);
      expect(await firstLevels(video.trim(800, 920))).toEqual([9, 10, 11]);
      expect(await firstLevels(video.map(counting(kiln)).trim(0, 400))).toEqual(times(10, (i) => i + 2));
      const fresh = video.trim(800, 920).map((image) => counting(kiln)(image.brightness(0)));
      expect(await firstLevels(fresh)).toEqual([1, 2, 3]);
    });

    test('frames that saving leaves out still count', async () => {
      const slow = await kiln.openVideo(await (await counted()).encode('y4m', { frameRate: 2.5 }));
      for (const [i, level] of (await firstLevels(slow)).entries())
        expect(Math.abs(level - 10 * i - 4)).toBeLessThan(2);
      const gif = await kiln.openAnimation(await (await counted('F500:1')).encode('gif'));
      expect(await firstLevels(gif)).toEqual([1, 11, 21]);
    });
  });

  test('a live chain keeps its state as it advances, through frames that are not drawn and a change of a step', async () => {
    const live = kiln.live(kiln.fromPixels(gray(0)), [counting(kiln), { op: 'blendFrames', amount: 0 }]);
    const level = async () => (await live.image.pixels()).data[0];
    for (let i = 0; i < 20; i++) live.advance(kiln.fromPixels(gray(0)), 40 * i);
    expect(await level()).toBe(20);
    live.steps[1].set({ amount: 0.9 });
    expect(await level()).toBe(19);
    live.source = kiln.fromPixels(gray(7));
    expect(await level()).toBe(8);
    live.dispose();
  });

  test('on a still, feedback reads the image itself', async () => {
    const image = kiln.fromPixels(gray(40));
    expect((await counting(kiln)(image).pixels()).data[0]).toBe(41);
  });
});

test('temporalDenoise follows its formula in the form that a card runs, and in tiles', async () => {
  const { frames } = noisyScene(263, 67, 3);
  const { device } = await hardwareEngine();
  await withEngine({ device, memoryBudget: 2 ** 17 }, (kiln) =>
    expectRecursion(kiln, 'temporalDenoise', temporalDenoise, { sigma: 0.015, amount: 0.8 }, frames),
  );
});

test('a stream on the GPU uploads only its frames, and soon makes no more buffers or pipelines', async () => {
  const profiles = [];
  const { device } = await engineFor('gpu');
  await withEngine({ device, profile: (it) => profiles.push(it) }, async (kiln) => {
    const live = kiln.live(kiln.fromPixels(gray(0)), [{ op: 'temporalDenoise' }, { op: 'autoLevels', smoothMs: 300 }]);
    const inFlight = [];
    for (let seed = 0; seed < 40; seed++) {
      live.advance(kiln.fromPixels(noise(64, 32, { seed })), 40 * seed);
      if (inFlight.push(live.image.planes()) === 3) await inFlight.shift();
    }
    await Promise.all(inFlight);
  });
  const late = profiles.filter(({ bytesUploaded }) => bytesUploaded > 0).slice(20);
  expect(late).toHaveLength(20);
  for (const profile of late)
    expect(profile).toMatchObject({ bytesUploaded: 4 * 64 * 32, buffersAllocated: 0, pipelinesCompiled: 0 });
});

test('after the GPU is lost, a stream starts afresh a few frames back, with a warning', async () => {
  const warnings = [];
  await withEngine({ backend: 'gpu', onWarning: (it) => warnings.push(it) }, async (kiln) => {
    const live = kiln.live(kiln.fromPixels(gray(0)), [counting(kiln)]);
    const levels = [];
    for (let i = 0; i < 12; i++) {
      if (i === 9) kiln.device.destroy();
      live.advance(kiln.fromPixels(gray(0)));
      levels.push((await live.image.pixels()).data[0]);
    }
    expect(levels.slice(8)).toEqual([9, 4, 5, 6]);
    expect(warnings).toContainEqual(expect.stringContaining('start afresh'));
  });
});

test('a frame that is asked for too late starts afresh, with a warning', async () => {
  const warnings = [];
  await withEngine({ backend: 'cpu', onWarning: (it) => warnings.push(it) }, async (kiln) => {
    const live = kiln.live(kiln.fromPixels(gray(0)), [{ op: 'blendFrames' }]);
    const images = times(8, (i) => {
      live.advance(kiln.fromPixels(gray(20 * i)));
      return live.image;
    });
    expect([(await images[4].pixels()).data[0], warnings]).toEqual([61, []]);
    expect((await images[2].pixels()).data[0]).toBe(40);
    expect(warnings).toEqual([expect.stringContaining('too late')]);
  });
});

describe('bad input', async () => {
  const kiln = await engineFor('cpu');
  const image = kiln.fromPixels(gray(0));

  test.each([
    [() => image.feedback(0.5), 'the step must be a function'],
    [() => image.feedback(async (it) => it), 'must be an image'],
    [() => image.feedback((it) => it.rotate(90)), 'must be 2×1'],
    [() => kiln.live(image).advance(image, '40'), 'the time must be'],
    [() => image.chromaKey('white'), 'a colour with a hue'],
  ])('case %# is refused', (action, message) => expectKilnError(action, 'invalid-parameter', message));
});
