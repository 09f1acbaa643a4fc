import { describe, expect, test } from 'vitest';
import { playGif } from '../../reference/animation.js';
import { fromPixels } from '../../reference/image.js';
import { saturate } from '../../reference/operations/color.js';
import { equalize } from '../../reference/operations/equalize.js';
import { firstDifference, framePixels, growingRow, openGif, randomGif } from '../../support/animations.js';
import { describeBackends, engineFor } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { flat } from '../../support/images.js';

/** The frames one below another, as one picture. */
function stacked({ width, height }, frames) {
  return { width, height: height * frames.length, data: Uint8ClampedArray.from(frames.flatMap((frame) => [...frame])) };
}

describeBackends('editing', (kiln) => {
  const gif = randomGif(11, { frameCount: 6 });
  const played = fromPixels(stacked(gif, playGif(gif)));

  test('map applies its chain to every frame', async () => {
    const mapped = (await openGif(kiln, gif)).map((image) => image.saturate(1.7));
    expectPixels(stacked(gif, await framePixels(mapped)), saturate.reference(played, { amount: 1.7 }));
  });

  test.each([{}, { method: 'cdf', mode: 'luma' }])(
    'equalize(%j) treats all frames as one picture',
    async (parameters) => {
      const frames = await framePixels((await openGif(kiln, gif)).equalize(parameters));
      expectPixels(stacked(gif, frames), equalize.reference(played, parameters));
    },
  );
});

describe('edits', async () => {
  const kiln = await engineFor('cpu');
  const gray = (level) => kiln.fromPixels(flat(2, 1, [level, level, level, 255]));
  /** Each frame's level is its index. */
  const counting = (delaysMs) => kiln.fromFrames(delaysMs.map((delayMs, i) => ({ image: gray(i), delayMs })));
  const shown = async (animation) => (await framePixels(animation)).map(([level], i) => [level, animation.delaysMs[i]]);

  test('fromFrames takes images and frames', async () => {
    const animation = kiln.fromFrames([gray(5), { image: gray(6), delayMs: 70 }], { delayMs: 30, repeats: 2 });
    expect(animation).toMatchObject({ width: 2, height: 1, frameCount: 2, repeats: 2, delaysMs: [30, 70] });
    expect((await framePixels(animation)).map(([level]) => level)).toEqual([5, 6]);
    expect(kiln.fromFrames([gray(0)])).toMatchObject({ delaysMs: [100], repeats: Number.POSITIVE_INFINITY });
  });

  test("map knows its size without a frame, and gives each frame's index", async () => {
    const animation = await openGif(kiln, growingRow(8));
    expect(animation.map((image) => image.resize({ width: 16 }))).toMatchObject({
      width: 16,
      height: 2,
      frameCount: 8,
    });
    const numbered = animation.trim(5).map((_, index) => gray(index));
    expect((await framePixels(numbered)).map(([level]) => level)).toEqual([0, 1, 2]);
  });

  test('trim and reverse keep each frame with its delay', async () => {
    const animation = counting([20, 30, 40, 50]);
    expect((await shown(animation.trim(1, -1).reverse())).flat()).toEqual([2, 40, 1, 30]);
    expect((await shown(animation.trim(-1))).flat()).toEqual([3, 50]);
  });

  test('a trimmed GIF still shows what the frames before it drew', async () => {
    const gif = growingRow(30);
    const frames = await framePixels((await openGif(kiln, gif)).trim(25));
    expect(firstDifference(frames, playGif(gif).slice(25))).toBe(-1);
  });

  test('speed divides the delays as a player shows them', () => {
    expect(counting([100, 0, 10, 60]).speed(2).delaysMs).toEqual([50, 50, 50, 30]);
    expect(counting([20, 0]).speed(0.5).delaysMs).toEqual([40, 200]);
  });

  test('speed leaves out the frames that would be too short to honour', async () => {
    expect((await shown(counting(Array(6).fill(40)).speed(4))).flat()).toEqual([0, 20, 2, 20, 4, 20]);
  });

  test.each([
    ['no frames', () => kiln.fromFrames([]), /one or more/],
    ['a frame that is no image', () => kiln.fromFrames([gray(0), 'a.png']), /frame 1 .*"a.png"/],
    ['two sizes', () => kiln.fromFrames([gray(0), gray(0).resize({ width: 4 })]), /2×1.*frame 1 is 4×2/],
    ['a negative delay', () => counting([-1]), /frame 0's delayMs/],
    ['half a repeat', () => kiln.fromFrames([gray(0)], { repeats: 0.5 }), /repeats/],
    ['an empty trim', () => counting([20, 20]).trim(1, 1), /after start/],
    ['a trim past the end', () => counting([20, 20]).trim(0, 3), /end/],
    ['a speed of 0', () => counting([20]).speed(0), /factor/],
    ['an unknown method', () => counting([20]).equalize('flat'), /method/],
    [
      'a chain that gives nothing',
      () =>
        counting([20])
          .map(() => undefined)
          .frame(0),
      /result must be an image/,
    ],
    [
      'a chain of changing sizes',
      () => framePixels(counting([20, 20]).map((it, i) => it.resize({ width: 2 + 2 * i }))),
      /frame 1/,
    ],
  ])('%s is refused', (_, action, message) => expectKilnError(action, 'invalid-parameter', message));
});
