import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { playGif } from '../reference/animation.js';
import { firstDifference, framePixels, growingRow } from '../support/animations.js';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { writeGif } from '../support/gif.js';
import { channelOf, grayRow } from '../support/images.js';

const kiln = await engineFor('cpu');
const GIF = { ...growingRow(5, 80), repeats: 2 };
let folder;

const run = (line, options) => runKiln([...line.split(' '), '--backend', 'cpu'], { cwd: folder, ...options });
const pixelsOf = async (name) => (await kiln.open(join(folder, name))).pixels();

beforeEach(() => {
  folder = temporaryFolder();
  writeFileSync(join(folder, 'in.gif'), writeGif(GIF));
});

test('apply runs its steps on every frame, and edits the animation', async () => {
  expect(run('apply in.gif --invert --frames 1: --reverse --speed 2 -o out.gif')).toMatchObject({
    status: 0,
    stderr: '',
  });
  const result = await kiln.openAnimation(join(folder, 'out.gif'));
  expect(result).toMatchObject({ delaysMs: [40, 40, 40, 40], repeats: 2 });
  const inverted = playGif({ ...GIF, palette: GIF.palette.map((color) => color.map((level) => 255 - level)) });
  expect(firstDifference(await framePixels(result), inverted.slice(1).reverse())).toBe(-1);
});

test('apply can equalise by one histogram of all frames', async () => {
  const frames = [grayRow([10, 20]), grayRow([30, 40])].map((row) => kiln.fromPixels(row));
  const input = await kiln.fromFrames(frames).encode('gif');
  const { bytes } = run('apply - --equalize-together --format webp --lossless --repeats 0 -o -', { input });
  const result = await kiln.openAnimation(bytes);
  expect((await framePixels(result)).flatMap((data) => channelOf({ data }, 0))).toEqual([0, 85, 170, 255]);
  expect(result.repeats).toBe(0);
});

test('apply says so where the format holds one frame', async () => {
  expect(run('apply in.gif -o out.png')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/first of in.gif's 5 frames/),
  });
  expect((await pixelsOf('out.png')).data).toEqual(playGif(GIF)[0]);
});

test('a file that is cut off is a warning, or with --strict a failure', () => {
  const input = writeGif(GIF).subarray(0, -5);
  expect(run('apply - -o a.gif', { input })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/cut off.*4 whole/),
  });
  expect(run('apply - -o b.gif --strict', { input })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching('cut off'),
  });
  expect(readdirSync(folder).sort()).toEqual(['a.gif', 'in.gif']);
});

test('frames writes finished frames under their own numbers, and replaces none', async () => {
  expect(run('frames in.gif --frames 3: -o out').status).toBe(0);
  expect((await pixelsOf('out/frame-004.png')).data).toEqual(playGif(GIF)[4]);
  expect(run('frames in.gif -o out')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/frame-003.png exists/),
  });
  expect(readdirSync(join(folder, 'out')).sort()).toEqual(['frame-003.png', 'frame-004.png']);
});

test('frames writes a contact sheet', async () => {
  expect(run('frames in.gif --sheet --columns 2 -o sheet.png').status).toBe(0);
  const { width, height, data } = await pixelsOf('sheet.png');
  expect([width, height]).toEqual([14, 11]);
  const corner = 4 * (5 * width + 9);
  expect(data.slice(corner, corner + 20)).toEqual(playGif(GIF)[3]);
});

test('animate joins stills and animations, and names a picture of another size', async () => {
  await kiln.fromPixels(grayRow([1, 2, 3, 4, 5])).save(join(folder, 'a.png'));
  await kiln.fromPixels(grayRow([1])).save(join(folder, 'small.png'));
  expect(run('animate a.png in.gif a.png --fps 5 -o out.gif').status).toBe(0);
  const result = await kiln.openAnimation(readFileSync(join(folder, 'out.gif')));
  expect(result).toMatchObject({ delaysMs: [200, 80, 80, 80, 80, 80, 200], repeats: Number.POSITIVE_INFINITY });
  expect(run('animate a.png small.png -o bad.gif')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/small.png is 1×1: expected 5×1/),
  });
});

test('animate takes a folder in the order of its numbers, and leaves its own result out', async () => {
  for (const level of [10, 2, 1]) await kiln.fromPixels(grayRow([level])).save(join(folder, `shots/${level}.png`));
  writeFileSync(join(folder, 'shots/all.gif'), writeGif(GIF));
  expect(run('animate shots shots/1.png -o shots/all.gif --overwrite').status).toBe(0);
  const frames = await framePixels(await kiln.openAnimation(join(folder, 'shots/all.gif')));
  expect(frames.map(([red]) => red)).toEqual([1, 2, 10, 1]);
});

test('frames writes one frame under the name that it is given', async () => {
  expect(run('frames in.gif --frames 2 -o one.png').status).toBe(0);
  expect((await pixelsOf('one.png')).data).toEqual(playGif(GIF)[2]);
});

test.each([
  ['info in.gif --max-pixels 4', 1, /limit of 4 pixels/],
  ['frames in.gif -o out --max-file-bytes 9', 1, /maxFileBytes/],
  ['animate in.gif -o out.gif --delay soon', 2, /--delay must be a number/],
])('"%s" is refused', (line, status, message) => {
  expect(run(line)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});

test("info lists the frames' rectangles, delays and disposals", () => {
  const { frameCount, repeats, frames } = JSON.parse(run('info in.gif --json').stdout);
  expect([frameCount, repeats, frames[3]]).toEqual([
    5,
    2,
    { x: 3, y: 0, width: 1, height: 1, delayMs: 80, disposal: 'keep' },
  ]);
  expect(run('info in.gif').stdout).toMatch(/5 frames in 0.4 s, played 3 times.* 3 +3 +0 +1 +1 +80 ms +keep/s);
});

test.each(['frames in.gif -o one.png', 'apply in.gif --frames 9 -o out.gif', 'animate in.gif -o out.png'])(
  '"%s" is bad usage',
  (line) => {
    expect(run(line).status).toBe(2);
    expect(readdirSync(folder)).toEqual(['in.gif']);
  },
);
