import { afterAll, beforeEach, expect, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { playGif } from '../../reference/animation.js';
import { firstDifference, framePixels, growingRow, openGif, randomGif } from '../../support/animations.js';
import { expectKilnError } from '../../support/expectations.js';
import { ascii, frameBytes, subBlocks, writeGif } from '../../support/gif.js';
import { FUZZ_LIMITS, mutate, mutatedGif, playOrRefuse } from '../../support/gif-fuzzing.js';
import { noise } from '../../support/images.js';

const warned = [];
const kiln = await createEngine({
  backend: 'cpu',
  maxPixels: FUZZ_LIMITS.maxPixels,
  onWarning: (it) => warned.push(it),
});
beforeEach(() => void warned.splice(0));
afterAll(() => kiln.dispose());

const GIF = growingRow(3);
const withSecondFrame = (changes) => ({ ...GIF, frames: GIF.frames.with(1, { ...GIF.frames[1], ...changes }) });

test.each([
  ['no trailer', { ...GIF, end: [] }],
  ['junk after the trailer', { ...GIF, end: [0x3b, 0x2c, 1, 2, 3] }],
  ['the older version', { ...GIF, version: '87a' }],
  ['an unknown extension', withSecondFrame({ before: [0x21, 0x99, ...subBlocks(Array(300).fill(0x2c))] })],
  ['a frame past the canvas', withSecondFrame({ x: 2, width: 2, height: 2, indices: [1, 2, 3, 4] })],
  ['a frame outside the canvas', withSecondFrame({ x: 900, y: 900, disposal: 2 })],
  ['an empty frame', withSecondFrame({ width: 0, indices: [0] })],
  ['no palette', { ...GIF, palette: undefined }],
])('a file with %s plays, even strictly', async (_, gif) => {
  expect(firstDifference(await framePixels(await openGif(kiln, gif, { strict: true })), playGif(gif))).toBe(-1);
  expect(warned).toEqual([]);
});

test('the other name of the loop block counts too', async () => {
  const before = [0x21, 0xff, 11, ...ascii('ANIMEXTS1.0'), 5, 2, 0, 4, 0, 0, 3, 1, 9, 0, 0];
  expect((await openGif(kiln, withSecondFrame({ before }))).repeats).toBe(9);
});

test('a file that is cut off anywhere gives its whole frames and a warning, or strictly an error', async () => {
  const gif = { ...GIF, palette: GIF.palette.slice(0, 4) };
  const bytes = writeGif(gif);
  const frameLength = frameBytes(gif.frames[0]).length;
  const firstFrameAt = bytes.length - 1 - 3 * frameLength;
  for (let length = 6; length < bytes.length; length++) {
    const cut = bytes.subarray(0, length);
    // The byte that closes a frame holds no pixel.
    const whole = Math.floor((length + 1 - firstFrameAt) / frameLength);
    if (whole < 1) {
      await expectKilnError(() => kiln.openAnimation(cut), 'damaged-file', /^the data .*no (whole )?frame/);
      continue;
    }
    const animation = await kiln.openAnimation(cut);
    expect(firstDifference(await framePixels(animation), playGif(gif).slice(0, whole))).toBe(-1);
    const isBetweenFrames = (length - firstFrameAt) % frameLength === 0;
    expect(animation.warnings).toEqual(
      isBetweenFrames ? [] : [expect.stringMatching(`cut off after ${length} bytes; it has ${whole} whole`)],
    );
    expect(warned.splice(0)).toEqual(animation.warnings);
    if (!isBetweenFrames)
      await expectKilnError(() => kiln.openAnimation(cut, { strict: true }), 'damaged-file', 'cut off');
  }
});

test('junk between frames ends the animation, with a warning', async () => {
  const animation = await openGif(kiln, withSecondFrame({ before: [0x42] }));
  expect(animation.frameCount).toBe(1);
  expect(warned).toEqual([expect.stringMatching(/expected a block, got 0x42; it has 1 whole frame$/)]);
});

test.each([
  ['a code that is not in the table', { codes: [0xff, 0xff] }],
  ['a minimum code size of 12', { minCodeSize: 12, codes: [0, 0] }],
  ['no data', { codes: [] }],
])('a frame with %s draws nothing and warns once, or strictly fails', async (_, changes) => {
  const gif = withSecondFrame({ ...changes, indices: [] });
  const animation = await openGif(kiln, gif);
  for (let pass = 0; pass < 2; pass++) expect(firstDifference(await framePixels(animation), playGif(gif))).toBe(-1);
  expect(warned).toEqual(['the data is damaged: frame 1 lacks 1 of its 1 pixels']);
  await expectKilnError(async () => framePixels(await openGif(kiln, gif, { strict: true })), 'damaged-file', 'frame 1');
});

test.each([
  ['no canvas', { ...GIF, height: 0 }, 'damaged-file', '3×0'],
  ['no frames', { ...GIF, frames: [] }, 'damaged-file', 'no frames'],
  ['a huge canvas', { ...GIF, width: 65535, height: 65535 }, 'too-large', /65535×65535.*maxPixels/],
  ['a huge frame', withSecondFrame({ width: 65535, height: 65535 }), 'too-large', /frame 1 .*maxPixels/],
  ['too many pixels in all', { ...GIF, width: 200, height: 200 }, 'too-large', /120000 pixels.*maxTotalPixels/],
])('a file with %s is refused', (_, gif, code, message) =>
  expectKilnError(() => openGif(kiln, gif, { maxTotalPixels: 100_000 }), code, message),
);

test('an animated PNG gives its first picture, and says so', async () => {
  const png = await kiln.fromPixels(noise(2, 2)).encode('png');
  const control = Buffer.from('000000086163544c0000000200000000f38d9370', 'hex');
  const animated = Buffer.concat([png.subarray(0, 33), control, png.subarray(33)]);
  expect((await kiln.openAnimation(animated)).warnings).toEqual([expect.stringMatching('animated PNG')]);
  await expectKilnError(() => kiln.openAnimation(animated, { strict: true }), 'unsupported-format');
});

test('mutated GIFs give frames or a refusal', async () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 1000; seed++) outcomes.add(await playOrRefuse(kiln, mutatedGif(seed), seed % 4 === 0));
  expect([...outcomes].sort()).toEqual(['damaged-file', 'played', 'too-large', 'unsupported-format']);
});

test('mutated WebP files give frames or a refusal', async () => {
  const original = await (await openGif(kiln, randomGif(4, { frameCount: 4 }))).encode('webp', { lossless: true });
  const outcomes = new Set();
  for (let seed = 0; seed < 150; seed++) outcomes.add(await playOrRefuse(kiln, mutate(original, seed)));
  expect([...outcomes]).toEqual(expect.arrayContaining(['damaged-file', 'played']));
});
