// libvips decodes what is written here, so that no fault of Kiln's own player can hide one of the encoder's.
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { indexGif } from '../../../src/formats/gif/gif-index.ts';
import { landscape } from '../../../src/samples/landscape.ts';
import { psnrOf } from '../../reference/palette.js';
import { firstDifference, seededIntegers } from '../../support/animations.js';
import { describeBackends, engineFor } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { noise, paint } from '../../support/images.js';

const cpu = await engineFor('cpu');
const SCENE = landscape(96, 64);
const sceneAt = (x, y) => [...SCENE.data.subarray(4 * (y * 96 + x), 4 * (y * 96 + x + 1))].map((it) => it / 255);
const countColors = (data) => new Set(new Uint32Array(new Uint8Array(data).buffer)).size;
const largestGap = (one, other) => one.reduce((most, it, i) => Math.max(most, Math.abs(it - other[i])), 0);

async function written(pictures, options, kiln = cpu) {
  const file = await kiln.fromFrames(pictures.map((it) => kiln.fromPixels(it))).encode('gif', options);
  const all = await sharp(file, { animated: true }).ensureAlpha().raw().toBuffer();
  const { length } = pictures[0].data;
  const frames = pictures.map((_, t) =>
    all.subarray(t * length, (t + 1) * length).map((it, i, frame) => frame[i | 3] && it),
  );
  return { file, frames, index: indexGif(file) };
}

const clip = (count, colorAt, [width, height] = [96, 64]) =>
  Array.from({ length: count }, (_, t) => paint(width, height, (x, y) => colorAt(x, y, t)));
const isInSquare = (x, y, t) => x >= 3 * t && x < 3 * t + 12 && y >= 20 && y < 32;

/** Rectangles of noise in some colours, or of holes, are laid on the frame before. */
function randomClip(seed, mostColors) {
  const below = seededIntegers(seed);
  const [width, height] = [1 + below(70), 1 + below(70)];
  const newColors = () => new Uint32Array(noise(1 + below(mostColors), 1, { seed: below(999) }).data.buffer);
  let [canvas, colors] = [new Uint32Array(width * height), newColors()];
  return Array.from({ length: 1 + below(8) }, () => {
    const startsAfresh = below(4) === 0;
    [canvas, colors] = startsAfresh ? [new Uint32Array(canvas.length), newColors()] : [canvas.slice(), colors];
    for (let patches = below(4); patches > 0; patches--) {
      const [left, top, isHole, isWhole] = [below(width), below(height), below(4) === 0, below(3) === 0];
      const [right, bottom] = [left + 1 + below(width), top + 1 + below(height)];
      for (let at = 0; at < canvas.length; at++) {
        const [x, y] = [at % width, Math.floor(at / width)];
        if (isWhole || (x >= left && x < right && y >= top && y < bottom))
          canvas[at] = isHole ? 0 : colors[below(colors.length)];
      }
    }
    return { width, height, data: new Uint8ClampedArray(canvas.buffer) };
  });
}

const SEED = fc.integer({ min: 0, max: 2 ** 30 });

describe('exactness', () => {
  test('frames of few colours are exact at any quality and effort', () =>
    checkProperty(
      fc.tuple(SEED, fc.integer({ min: 1, max: 100 }), fc.nat(10)),
      async ([seed, quality, effort]) => {
        const pictures = randomClip(seed, 255);
        expect(
          firstDifference(
            (await written(pictures, { quality, effort })).frames,
            pictures.map(({ data }) => data),
          ),
        ).toBe(-1);
      },
      150,
    ));

  test('so are large ones, whose table of strings fills up, and ones of 256 colours', async () => {
    const colors = noise(256, 1).data;
    for (const count of [2, 7, 256]) {
      const picks = noise(300, 200).data;
      const pictures = clip(
        3,
        (x, y, t) =>
          [...colors.subarray(4 * (y > 150 ? 0 : picks[4 * (300 * y + x) + t] % count)).subarray(0, 4)].map(
            (it) => it / 255,
          ),
        [300, 200],
      );
      expect(
        firstDifference(
          (await written(pictures)).frames,
          pictures.map(({ data }) => data),
        ),
      ).toBe(-1);
    }
  });

  test('so is a scrolled page, which takes no more bytes than it does by itself', async () => {
    const { data } = noise(64, 48);
    const inkAt = (x, y) => {
      const letter = data[4 * (64 * (y >> 3) + (x >> 3))] % 12;
      return x % 8 < 6 && y % 8 < 6
        ? Math.max(0, (data[4 * (64 * letter + 8 * (y % 8) + (x % 8)) + 1] % 8) - 3) / 4
        : 0;
    };
    const pictures = clip(2, (x, y, t) => [...Array(3).fill(1 - inkAt(x, y + 8 * t)), 1], [512, 320]);
    const [both, first, second] = await Promise.all([pictures, [pictures[0]], [pictures[1]]].map((it) => written(it)));
    expect(firstDifference([both.frames[1]], [pictures[1].data])).toBe(-1);
    expect(both.file.length).toBeLessThan(1.02 * (first.file.length + second.file.length));
  });

  test('at quality 100, a frame of few colours is exact between frames of many', async () => {
    const pictures = clip(3, (x, y, t) => (t === 1 ? sceneAt(x & 0xf8, y & 0xf8) : sceneAt(x, y)));
    expect(firstDifference([(await written(pictures, { quality: 100 })).frames[1]], [pictures[1].data])).toBe(-1);
  });

  test('with many colours, holes are still exact, and the rest is near', () =>
    checkProperty(
      fc.tuple(SEED, fc.constantFrom({}, { dither: 1 }, { colors: 200 }, { quality: 100 })),
      async ([seed, options]) => {
        const pictures = randomClip(seed, 600);
        for (const [t, frame] of (await written(pictures, options)).frames.entries()) {
          expect(frame.findIndex((it, i) => i % 4 === 3 && it !== pictures[t].data[i])).toBe(-1);
          expect(psnrOf(frame, pictures[t].data)).toBeGreaterThan(20);
        }
      },
      40,
    ));
});

describeBackends('footage', (kiln) => {
  const moving = clip(20, (x, y, t) => (isInSquare(x, y, t) ? [0.9, 0.1, 0.8, 1] : sceneAt(x, y)));

  test('has one palette and only what changed, and a moving thing leaves no stain', async () => {
    const { frames, index } = await written(moving, {}, kiln);
    expect(new Set(index.frames.map(({ palette }) => palette.start)).size).toBe(1);
    expect(index.frames[5].region).toEqual({ x: 12, y: 20, width: 15, height: 12 });
    for (const [t, frame] of frames.entries())
      expect(largestGap(frame, moving[t].data)).toBeLessThanOrEqual(largestGap(frames[0], moving[0].data) + 6);
  });

  test('dithering does not shimmer under noise', async () => {
    const grains = Array.from({ length: 5 }, (_, seed) => noise(96, 64, { seed }).data);
    const noisy = clip(5, (x, y, t) =>
      sceneAt(x, y).map((it, i) => (i < 3 ? it + (grains[t][4 * (96 * y + x) + i] - 128) / 255 / 64 : 1)),
    );
    const { frames } = await written(noisy, { dither: 1, colors: 16 }, kiln);
    expect(frames[3]).toEqual(frames[0]);
  });
});

test('a slow fade does not drift away, since each pixel is judged against the screen', async () => {
  const fading = clip(60, (x, y, t) => sceneAt(x, y).map((it, i) => (i < 3 ? it * (1 - t / 200) : 1)));
  const { frames } = await written(fading);
  expect(Math.min(...frames.map((frame, t) => psnrOf(frame, fading[t].data)))).toBeGreaterThan(33);
});

test('a scene that comes late gets a palette of its own', async () => {
  const pictures = clip(42, (x, y, t) =>
    sceneAt(x, y).map((it, i) => (t < 40 || i === 3 ? it : i === 1 ? 1 - it : it / 3)),
  );
  const { frames } = await written(pictures);
  expect(psnrOf(frames[41], pictures[41].data)).toBeGreaterThan(38);
});

test('a lower quality gives a smaller file and a lower PSNR', async () => {
  const panning = clip(8, (x, y, t) => sceneAt(x + t, y), [80, 64]);
  const results = [];
  for (const quality of [30, 80, 100]) results.push(await written(panning, { quality }));
  for (const values of [
    results.map(({ file }) => file.length),
    results.map(({ frames }) => psnrOf(frames[7], panning[7].data)),
  ]) {
    expect([values[0] < values[1], values[1] < values[2]]).toEqual([true, true]);
  }
});

test('colors limits every frame, with clear as one of them', async () => {
  const pictures = clip(40, (x, y, t) =>
    t > 36 && x < 9 ? [0, 0, 0, 0] : sceneAt(x, y).map((it, i) => (t > 34 && i < 3 ? 1 - it : it)),
  );
  const { frames } = await written(pictures, { colors: 8 });
  expect(Math.max(...frames.map(countColors))).toBe(8);
});

describe('frames from an iterator', () => {
  async function* counted(count, onFrame) {
    for (let t = 0; t < count; t++) {
      onFrame?.(t);
      yield { image: cpu.fromPixels(paint(4, 2, () => [t / 255, 0, 0, 1])), delayMs: 20 + 10 * (t % 2) };
    }
  }

  test.each(['gif', 'webp'])('are mapped and saved as a %s', async (format) => {
    const file = await cpu
      .fromFrames(counted(3), { repeats: 2 })
      .map((image) => image.invert())
      .encode(format, { lossless: true });
    const again = await cpu.openAnimation(file);
    expect(again).toMatchObject({ delaysMs: [20, 30, 20], repeats: 2 });
    expect([...(await (await again.frame(2)).image.pixels()).data.subarray(0, 4)]).toEqual([253, 255, 255, 255]);
  });

  test('are closed at an abort', async () => {
    const controller = new AbortController();
    let taken = 0;
    const endless = counted(Number.POSITIVE_INFINITY, (t) => {
      taken = t;
      if (t === 50) controller.abort();
    });
    await expectKilnError(() => cpu.fromFrames(endless).encode('gif', { signal: controller.signal }), 'aborted');
    expect([taken, (await endless.next()).done]).toEqual([50, true]);
  });

  test('say what they cannot do', async () => {
    const animation = cpu.fromFrames(counted(2));
    await expectKilnError(() => animation.reverse(), 'invalid-parameter', 'come from an iterator');
    const indices = [];
    for await (const { index } of animation.frames()) indices.push(index);
    expect(indices).toEqual([0, 1]);
    await expectKilnError(() => animation.encode('gif'), 'invalid-parameter', 'only once');
    await expectKilnError(
      () => cpu.fromFrames(new Set([7])).encode('gif'),
      'invalid-parameter',
      'frame 0 must be an image',
    );
    const failing = counted(9, (t) => t === 4 && JSON.parse('{'));
    await expect(cpu.fromFrames(failing).encode('gif')).rejects.toThrow(SyntaxError);
  });
});
