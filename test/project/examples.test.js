import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runCommand, runKiln, temporaryFolder } from '../support/cli.js';
import { COINS, coinsPhoto } from '../support/coins.js';
import { deskPhoto } from '../support/desk/photos.js';
import { engineFor } from '../support/engines.js';
import { folderWith, grayFile } from '../support/folders.js';
import { channelOf, flat, paint } from '../support/images.js';
import { logoScene } from '../support/logo.js';
import { ffmpeg } from '../support/videos.js';

const kiln = await engineFor('cpu');

/** Saves `source` as the example's input, and gives what it printed and the path that it was told to write. */
async function runExample(name, source, outputName = 'out.png') {
  const folder = temporaryFolder();
  const [input, output] = [join(folder, 'in.png'), join(folder, outputName)];
  await kiln.fromPixels(source).save(input);
  const { status, stdout, stderr } = runCommand(process.execPath, [join(ROOT, 'examples', name), input, output]);
  expect(status, stderr).toBe(0);
  return { stdout, output };
}

test('thumbnails come in three widths, and are never enlarged', async () => {
  const { output } = await runExample('thumbnails.mjs', flat(1000, 500, [200, 100, 50, 255]), 'thumbnails');
  const thumbnails = await Promise.all([320, 640, 1280].map((width) => kiln.open(join(output, `${width}.webp`))));
  expect(thumbnails.map(({ width, height }) => `${width}×${height}`)).toEqual(['320×160', '640×320', '1000×500']);
  expect((await thumbnails[0].stats()).red.mean).toBeCloseTo(200 / 255, 1);
});

test('a placeholder of a few bytes keeps the shape and the colours of its photo', async () => {
  const photo = paint(600, 300, (x) => (x < 300 ? [0.9, 0.2, 0.1, 1] : [0.1, 0.2, 0.9, 1]), 'u16');
  const { stdout, output } = await runExample('placeholder.mjs', photo);
  expect(Buffer.from(stdout, 'base64').length).toBeLessThan(30);
  const preview = await kiln.open(output);
  expect(preview.width / preview.height).toBeCloseTo(2, 0);
  const [red, , blue, , farRed, , farBlue] = (await preview.resize({ width: 2, height: 1 }).pixels()).data;
  expect(Math.min(red - blue, farBlue - farRed)).toBeGreaterThan(100);
});

test('the look warms a grey, and darkens the corners', async () => {
  const { output } = await runExample('photo-look.mjs', flat(121, 81, [128, 128, 128, 255]));
  const { data } = await (await kiln.open(output)).pixels();
  const centre = 4 * (40 * 121 + 60);
  expect(data[centre]).toBeGreaterThan(data[centre + 2] + 10);
  expect(data[1]).toBeLessThan(0.75 * data[centre + 1]);
});

test('the developed photo is in Display P3, with a darker sky, a tower that is spared and a brighter middle', async () => {
  const scene = paint(200, 100, (x) => (x < 20 ? [0.15, 0.15, 0.15, 1] : [0.5, 0.6, 0.7, 1]));
  const { output } = await runExample('develop.mjs', scene);
  const developed = await kiln.open(output, { colorSpace: 'keep' });
  expect(developed.colorSpace).toBe('display-p3');
  const greenAt = async (x, y) => (await developed.crop({ x, y, width: 6, height: 6 }).stats()).green.mean;
  const corner = await greenAt(190, 90);
  expect(await greenAt(190, 2)).toBeLessThan(corner - 0.05);
  expect(await greenAt(97, 62)).toBeGreaterThan(corner + 0.03);
  expect(await greenAt(4, 2)).toBeCloseTo(await greenAt(4, 90), 2);
});

test('a photo of a page comes out flat, and black on white', async () => {
  const { jpeg, aspect } = await deskPhoto(1);
  const { output } = await runExample('scan-page.mjs', await (await kiln.open(jpeg)).pixels());
  const page = await kiln.open(output);
  expect(Math.min(page.width / page.height, page.height / page.width)).toBeCloseTo(aspect, 1);
  expect(new Set(channelOf(await page.pixels(), 0))).toEqual(new Set([0, 255]));
  expect((await page.crop({ x: 0, y: 0, width: page.width, height: 4 }).stats()).red.min).toBe(1);
});

test('a logo is found at another size', async () => {
  const cwd = temporaryFolder();
  const { logo, picture, place } = logoScene(kiln);
  await Promise.all([logo.save(join(cwd, 'logo.png')), picture.save(join(cwd, 'picture.png'))]);
  const example = join(ROOT, 'examples/find-logo.mjs');
  const { stdout, stderr } = runCommand(process.execPath, [example, 'picture.png', 'logo.png'], { cwd });
  const [x, y, width] = stdout.match(/\d+/g).map(Number);
  expect(Math.hypot(x - place.x, y - place.y, width - place.width), stdout + stderr).toBeLessThan(4);
});

test('every coin is counted once, where it lies, though some touch', async () => {
  const [count, ...lines] = (await runExample('count-coins.mjs', coinsPhoto())).stdout.trim().split('\n');
  expect(count).toBe(`${COINS.length} coins`);
  const places = lines.map((line) => line.split(', ').map(Number));
  for (const [x, y] of COINS) expect(places.filter((it) => Math.hypot(it[0] - x, it[1] - y) < 2)).toHaveLength(1);
});

test("a video's GIF has each caption in turn, on one baseline", async () => {
  const cwd = temporaryFolder();
  ffmpeg([['-f lavfi -i color=0x4080c0:640x360:r=25:d=0.8 -pix_fmt yuv420p'], join(cwd, 'in.mp4')]);
  const args = [
    join(ROOT, 'examples/captioned-gif.mjs'),
    'in.mp4',
    'out.gif',
    'HI',
    'THE <END> THE END THE END THE END THE END',
  ];
  const { status, stderr } = runCommand(process.execPath, args, { cwd });
  expect(status, stderr).toBe(0);
  const gif = await kiln.openAnimation(join(cwd, 'out.gif'));
  expect([gif.width, gif.height, gif.frameCount]).toEqual([480, 270, 10]);
  async function rowsOfLetters(frame) {
    const red = channelOf(await (await gif.frame(frame)).image.pixels(), 0);
    const [first, last] = [red.findIndex((it) => it > 200), red.findLastIndex((it) => it > 200)];
    return [first, last].map((it) => Math.floor(it / 480));
  }
  const [oneLine, twoLines] = [await rowsOfLetters(0), await rowsOfLetters(gif.frameCount - 1)];
  // A line is 35 pixels high, and its baseline lies 8 above its end, the padding and the margin.
  expect([oneLine[1], twoLines[1], oneLine[0] - twoLines[0]]).toEqual([249, 249, 35]);
});

test("a model's input is normalised, in CHW order", async () => {
  const { stdout } = await runExample('model-input.mjs', flat(300, 200, [255, 0, 51, 255]));
  expect(stdout).toBe('float32 [1, 3, 224, 224], starting with 2.25, -2.04, -0.92\n');
});

test("the plugin's operations make a glow, darken the corners and sign the picture", async () => {
  const cwd = folderWith({ 'in.ppm': grayFile(102, 51, 51), 'logo.ppm': grayFile(255, 40, 40) });
  const steps = ['--plugin', join(ROOT, 'examples/looks.mjs'), '--looks.dreamy', '2px', '--looks.sign', 'logo.ppm'];
  const { status, stderr } = runKiln(['apply', 'in.ppm', ...steps, '-o', 'out.png'], { cwd });
  expect(status, stderr).toBe(0);
  const red = channelOf(await (await kiln.open(join(cwd, 'out.png'))).pixels(), 0);
  const glowing = 255 * (0.4 + 0.6 * 0.4 * 0.6);
  expect(Math.abs(red[25 * 51 + 25] - glowing)).toBeLessThan(1);
  expect(Math.abs(red[0] - glowing * (1 - 2 * (25 / 51) ** 2))).toBeLessThan(1);
  expect(red.at(-1)).toBe(255);
});
