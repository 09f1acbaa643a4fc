import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runKiln } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { folderWith, grayFile } from '../support/folders.js';
import { channelOf, grayRow, paint } from '../support/images.js';
import { numberedY4m } from '../support/videos.js';

const kiln = await engineFor('cpu');
const rowFile = (levels) => kiln.fromPixels(grayRow(levels)).encode('png');
const apply = (cwd, line) => runKiln(['apply', ...line.split(' ')], { cwd });
const redOf = async (image) => channelOf(await image.pixels(), 0);

test('--trim-border cuts each file of a batch by itself, at its place among the steps', async () => {
  const rows = { 'in/a.png': [255, 255, 10, 20, 255], 'in/b.png': [30, 250, 255], 'in/blank.png': [255, 255] };
  const files = await Promise.all(Object.entries(rows).map(async ([name, levels]) => [name, await rowFile(levels)]));
  const cwd = folderWith(Object.fromEntries(files));
  const { status, stderr } = apply(cwd, 'in --invert --trim-border black,tolerance=3% --flip horizontal -o out/');
  expect(status, stderr).toBe(0);
  const results = ['a', 'b', 'blank'].map(async (name) => redOf(await kiln.open(join(cwd, `out/${name}.png`))));
  expect(await Promise.all(results)).toEqual([[235, 245], [225], [0, 0]]);
});

test('--trim-border gives all frames one crop, and refuses a video and a bad value', async () => {
  const rows = [
    [0, 200, 0, 0, 0],
    [0, 0, 0, 0, 0],
    [0, 0, 0, 100, 0],
  ];
  const gif = await kiln
    .fromFrames(
      rows.map((row) => kiln.fromPixels(grayRow(row))),
      { delayMs: 50 },
    )
    .encode('gif');
  const cwd = folderWith({ 'in.gif': gif, 'in.y4m': numberedY4m(2) });
  expect(apply(cwd, 'in.gif --trim-border -o out.gif')).toMatchObject({ status: 0, stderr: '' });
  const frames = [];
  for await (const { image } of (await kiln.openAnimation(join(cwd, 'out.gif'))).frames())
    frames.push(await redOf(image));
  expect(frames).toEqual(rows.map((row) => row.slice(1, 4)));
  expect(apply(cwd, 'in.y4m --trim-border -o out.y4m').stderr).toMatch(/--trim-border: .* not for videos/);
  const refused = apply(cwd, 'in.gif --trim-border tolerance=10 -o other.gif');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/tolerance must be a number from 0 to 1/) });
});

test('a value may be negative with a unit, and the numbers of a list may be percentages', async () => {
  const photo = paint(8, 8, (x, y) => [x / 8, y / 8, 0.9, 1]);
  const cwd = folderWith({ 'in.png': await kiln.fromPixels(photo).encode('png') });
  const steps = '--dehaze -30% --rotate -90deg --color-mixer blue=0,20%,-50%';
  expect(apply(cwd, `in.png ${steps} --backend cpu -o out.png`)).toMatchObject({ status: 0, stderr: '' });
  const expected = kiln
    .fromPixels(photo)
    .dehaze(-0.3)
    .rotate(-90)
    .colorMixer({ blue: [0, 0.2, -0.5] });
  expect(await redOf(await kiln.open(join(cwd, 'out.png')))).toEqual(await redOf(expected));
});

test('flags crop to the subject of a JPEG that shrinks as it loads, and take lengths in either unit', async () => {
  const photo = paint(800, 200, (x, y) => (Math.hypot(x - 650, y - 100) < 40 ? [1, 0, 0, 1] : [0, 0, 0.3, 1]));
  const cwd = folderWith({ 'in.jpg': await kiln.fromPixels(photo).encode('jpeg'), 'logo.ppm': grayFile(255, 9, 9) });
  const steps = [
    '--resize 40x40,position=attention',
    '--composite logo.ppm,gravity=bottom,margin=4px,scale=10%',
    '--round-corners 50%',
    '--drop-shadow 0,y=10%',
  ];
  expect(apply(cwd, `in.jpg --shrink-on-load ${steps.join(' ')} -o out.png`)).toMatchObject({ status: 0, stderr: '' });
  const { width, height, data } = await (await kiln.open(join(cwd, 'out.png'))).pixels();
  const at = (x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
  expect([width, height, at(0, 0)[3]]).toEqual([40, 44, 0]);
  expect(at(20, 20)[0]).toBeGreaterThan(230);
  expect([at(20, 34), at(20, 41)]).toEqual([
    [255, 255, 255, 255],
    [0, 0, 0, 128],
  ]);
});
