import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cropToSubject } from '../../reference/attention.js';
import { fromPixels } from '../../reference/image.js';
import { describeBackends, engineFor, hardwareEngine, tiledEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { channelOf, flat, noise, noiseOfChannels, paint, seededRandom } from '../../support/images.js';

const GRAY = [0.5, 0.5, 0.5, 1];
const WHITE = [1, 1, 1, 1];
const cropped = (image, width, height = width) => image.resize({ width, height, position: 'attention' });

/** A strip of 240×60 with a disc of each colour, at the column that is its key. */
function stripWith(discs, background = () => GRAY) {
  const discAt = (x, y) => Object.keys(discs).find((column) => Math.hypot(x - column, y - 30) < 10);
  return paint(240, 60, (x, y) => discs[discAt(x, y)] ?? background(x, y));
}

/** The middle column of the pixels of this colour. */
function columnOf({ width, data }, color) {
  const isSame = (i) => color.every((value, channel) => Math.abs(data[4 * i + channel] - 255 * value) < 3);
  const columns = Array.from({ length: data.length / 4 }, (_, i) => i).filter(isSame);
  return columns.reduce((sum, i) => sum + (i % width), 0) / columns.length;
}

async function expectReference(kiln, source, window) {
  const pixels = await cropped(kiln.fromPixels(source), window.width, window.height).pixels();
  expectPixels(pixels, cropToSubject(fromPixels(source.rgba ?? source), window), { exact: true });
}

describeBackends('attention', (kiln) => {
  test('follows its formula, along either axis', () => {
    const side = fc.integer({ min: 2, max: 130 });
    const share = fc.double({ min: 0, max: 0.99, noNaN: true });
    const axis = fc.constantFrom('width', 'height');
    return checkProperty(
      fc.tuple(side, side, axis, share, fc.nat()),
      ([width, height, axis, share, seed]) => {
        const random = seededRandom(seed);
        const [centerX, centerY] = [width * random(), height * random()];
        const faded = (x, y) => 0.5 + (random() - 0.5) / (1 + Math.hypot(x - centerX, y - centerY) / 4);
        const source = paint(width, height, (x, y) =>
          [faded(x, y) + 0.2, faded(x, y), faded(x, y) - 0.1, 0.3 + faded(x, y)].map((it) =>
            Math.min(1, Math.max(0, it)),
          ),
        );
        return expectReference(kiln, source, { width, height, [axis]: Math.max(1, Math.floor(share * source[axis])) });
      },
      10,
    );
  });

  test('takes every format and layout', async () => {
    const window = { width: 5, height: 9 };
    await expectReference(kiln, noise(41, 9, { format: 'u16', translucent: true }), window);
    await expectReference(kiln, noiseOfChannels(1, 41, 9, { format: 'f32' }), window);
    await expectReference(kiln, noiseOfChannels(3, 41, 9), window);
  });

  const [RED, PALE_SKIN, DARK_SKIN] = [
    [0.9, 0.1, 0.1, 1],
    [0.94, 0.76, 0.65, 1],
    [0.36, 0.23, 0.17, 1],
  ];
  test.each([
    ['detail to a plain ground', stripWith({ 190: WHITE }), WHITE],
    ['a colour to white', stripWith({ 45: RED, 170: WHITE }), RED],
    ['pale skin to a colour', stripWith({ 70: RED, 195: PALE_SKIN }), PALE_SKIN],
    ['dark skin to a colour', stripWith({ 45: DARK_SKIN, 170: RED }), DARK_SKIN],
    ['what is opaque to hidden detail', stripWith({ 190: GRAY }, (x) => [Number(x < 90 && x % 8 < 4), 0, 0, 0]), GRAY],
  ])('prefers %s, at any size', async (_, source, subject) => {
    for (const side of [30, 60, 90]) {
      const pixels = await cropped(kiln.fromPixels(source), side).pixels();
      expect([pixels.width, pixels.height]).toEqual([side, side]);
      expect(Math.abs(columnOf(pixels, subject) / side - 0.5)).toBeLessThan(0.1);
    }
  });

  test.each([1, 0])('leaves a picture with no subject centred (alpha %i)', async (alpha) => {
    // A ramp has no detail, and shows where the window is.
    const source = paint(101, 20, (x) => [...new Array(3).fill((70 + x) / 255), alpha]);
    const [first] = (await cropped(kiln.fromPixels(source), 20).pixels()).data;
    expect(first).toBe(70 + Math.ceil((101 - 20) / 2));
  });

  test('keeps the top of a subject that is too tall for the window', async () => {
    // It has as much detail all the way down, and stands in the middle. Only its top is white.
    const isFigure = (x, y) => y >= 20 && y < 76 && Math.abs(x - 24) < 9 && x % 4 < 2;
    const source = paint(48, 96, (x, y) => (isFigure(x, y) ? (y < 24 ? WHITE : [0, 0, 0, 1]) : GRAY));
    const whitesOf = (pixels) => channelOf(pixels, 0).filter((it) => it === 255).length;
    expect(whitesOf(await cropped(kiln.fromPixels(source), 48, 40).pixels())).toBe(whitesOf(source));
  });

  test('prefers the higher of two equal subjects', async () => {
    const isNear = (x, y, row) => Math.hypot(x - 15, y - row) < 6;
    const source = paint(30, 96, (x, y) => (isNear(x, y, 22) ? WHITE : isNear(x, y, 68) ? [0, 0, 0, 1] : GRAY));
    expect(channelOf(await cropped(kiln.fromPixels(source), 30).pixels(), 0)).toContain(255);
  });

  /** Where the white disc is shown in each frame. */
  async function shownColumns(frames) {
    const images = frames.map((frame) => kiln.fromPixels(frame));
    const animation = kiln.fromFrames(images, { delayMs: 200 }).map((image) => cropped(image, 60));
    const columns = [];
    for await (const { image } of animation.frames()) columns.push(columnOf(await image.pixels(), WHITE));
    return columns;
  }

  test('holds still in frames whose subject trembles, or whose two subjects take turns', async () => {
    const trembling = await shownColumns([60, 63, 57, 62].map((column) => stripWith({ [column]: WHITE })));
    expect(trembling.map((column) => column - trembling[0])).toEqual([0, 3, -3, 2]);
    // By itself, a frame shows whichever disc is nearer the middle.
    const [far, near] = [185, 175].map((column) => stripWith({ 60: WHITE, [column]: [0, 0, 0, 1] }));
    expect(await shownColumns([near])).toEqual([Number.NaN]);
    const [first, ...later] = await shownColumns([far, near, far, near]);
    expect(later.map((column) => column - first)).toEqual([0, 0, 0]);
  });

  test('jumps at a cut, and where the subject has left the window', async () => {
    const otherScene = stripWith({ 128: WHITE }, () => [0.3, 0.4, 0.4, 1]);
    for (const next of [otherScene, stripWith({ 200: WHITE })]) {
      const [, shown] = await shownColumns([stripWith({ 110: WHITE }), next]);
      expect([shown]).toEqual(await shownColumns([next]));
    }
  });

  test('glides after a subject that has moved, with a time constant of 400 ms', async () => {
    const [start, ...later] = await shownColumns([110, 128, 128, 128, 128].map((it) => stripWith({ [it]: WHITE })));
    for (const [i, column] of later.entries()) {
      expect(Math.abs(column - start - 18 * Math.exp(-(i + 1) / 2))).toBeLessThan(2);
    }
  });
});

test.each([
  ['in GPU tiles', tiledEngine],
  ['in the form that a card runs', hardwareEngine],
  ['in CPU tiles', () => engineFor('cpu')],
])('attention follows its formula %s', async (_, engine) => {
  const source = paint(400, 500, (x, y) => (Math.hypot(x - 320, y - 390) < 40 ? WHITE : [x / 400, y / 500, 0.8, 1]));
  await expectReference(await engine(), source, { width: 400, height: 380 });
  await expectReference(await engine(), source, { width: 150, height: 500 });
});

test('a thin strip is cut before it is enlarged', async () => {
  const strip = (await engineFor('cpu')).fromPixels(flat(20_000, 1, [7, 7, 7, 255]));
  expect(new Set(channelOf(await cropped(strip, 300).pixels(), 0))).toEqual(new Set([7]));
});

test('where nothing is cut, attention is the centre, and letterbox refuses it', async () => {
  const image = (await engineFor('cpu')).fromPixels(noise(30, 20));
  for (const fit of ['contain', 'fill', 'inside', 'outside']) {
    const box = { width: 16, height: 16, fit };
    expect(await image.resize({ ...box, position: 'attention' }).pixels()).toEqual(await image.resize(box).pixels());
  }
  const options = { width: 9, height: 9, fit: 'cover', position: 'attention' };
  await expectKilnError(() => image.letterbox(options), 'invalid-parameter', 'letterbox: position must be one of');
});
