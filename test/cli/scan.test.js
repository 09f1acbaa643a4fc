import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runKiln } from '../support/cli.js';
import { deskPhoto } from '../support/desk/photos.js';
import { engineFor } from '../support/engines.js';
import { folderWith, grayFile } from '../support/folders.js';
import { channelOf } from '../support/images.js';

const kiln = await engineFor('cpu');
const { jpeg, aspect } = await deskPhoto(1);
const FILES = { 'in/page.jpg': jpeg, 'in/wall.ppm': grayFile(120, 60, 40) };

test('scans from stdin to stdout, in black and white', async () => {
  const { status, bytes, stderr } = runKiln(['scan', '-', '--mode', 'black-and-white', '-o', '-'], { input: jpeg });
  expect([status, stderr]).toEqual([0, '']);
  const page = await (await kiln.open(bytes)).pixels();
  expect(Math.min(page.width / page.height, page.height / page.width)).toBeCloseTo(aspect, 1);
  expect(new Set(channelOf(page, 0))).toEqual(new Set([0, 255]));
});

test('says so where there is no page, and then takes corners', async () => {
  const cwd = folderWith(FILES);
  const words = ['scan', 'in/wall.ppm', '-o', 'out.png'];
  expect(runKiln(words, { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no page in in.wall.ppm.*--corners/),
  });
  expect(readdirSync(cwd)).toEqual(['in']);
  expect(runKiln([...words, '--corners', '10 5 / 49 5 / 49 34 / 10 34'], { cwd }).status).toBe(0);
  const page = await kiln.open(join(cwd, 'out.png'));
  expect([page.width, page.height, (await page.stats()).red.min]).toEqual([39, 29, 1]);
});

test('a batch goes on past a photo with no page, and resumes until its mode changes', () => {
  const cwd = folderWith(FILES);
  const summaryOf = (...flags) => {
    const { status, stdout } = runKiln(['scan', 'in', '-o', 'out/{name}.png', '--json', '--resume', ...flags], { cwd });
    return { status, ...JSON.parse(stdout.trim().split('\n').at(-1)) };
  };
  expect(summaryOf()).toMatchObject({ status: 1, done: 1, failed: [{ error: { code: 'no-page' } }] });
  expect(readdirSync(join(cwd, 'out')).filter((name) => !name.startsWith('.'))).toEqual(['page.png']);
  expect(summaryOf()).toMatchObject({ done: 0, skipped: 1 });
  expect(summaryOf('--mode', 'gray')).toMatchObject({ done: 1, skipped: 0 });
});

test.each([
  [['--corners', '0 0 / 1 1 / 2 2 / 0 5'], 'no three are in a line'],
  [['--quality', '500'], 'quality must be'],
])('refuses %s before it reads anything', (flags, message) => {
  const { status, stderr } = runKiln(['scan', 'missing.jpg', '-o', '-', ...flags]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
