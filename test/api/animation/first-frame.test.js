import { expect, test } from 'vitest';
import { read as readFirstFrame } from '../../../src/formats/gif/first-frame.ts';
import { playGif } from '../../reference/animation.js';
import { growingRow, randomGif } from '../../support/animations.js';
import { expectKilnError } from '../../support/expectations.js';
import { writeGif } from '../../support/gif.js';

const read = (bytes) => readFirstFrame(bytes, 'a.gif', 2 ** 20);

test('a GIF as a still is its first frame, or an error where that lacks pixels', async () => {
  for (let seed = 0; seed < 60; seed++) {
    const gif = randomGif(seed, { odd: true, frameCount: 2 });
    const [{ x, y, width, height, indices }] = gif.frames;
    const isShort = indices.length < width * height && x < gif.width && y < gif.height;
    if (isShort) await expectKilnError(() => read(writeGif(gif)), 'damaged-file', /a.gif.*lacks/);
    else expect(read(writeGif(gif)).data).toEqual(playGif(gif)[0]);
  }
});

test('a GIF that is cut off is no still', () =>
  expectKilnError(() => read(writeGif(growingRow(3)).subarray(0, -5)), 'damaged-file', /cut off.*openAnimation/));
