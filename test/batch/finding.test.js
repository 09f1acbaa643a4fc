import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, folderWith, grayFile, levelOf } from '../support/folders.js';
import { runIn } from './support.js';

const planOf = async (folder, files, output) =>
  (await runIn(folder, files, { output, dryRun: true })).reports.map((line) => line.replace('planned ', ''));

test('a folder gives its images, whatever their names, and nothing hidden or stray', async () => {
  const names = [
    'in/A.JPG',
    'in/two words.png',
    'in/雪 é.v2.webp',
    'in/{ext} $&.bmp',
    'in/sub/deep/b.tif',
    'in/upload',
  ];
  const folder = folderWith({
    ...Object.fromEntries(names.map((name, i) => [name, 10 * i])),
    ...{ 'in/.hidden.jpg': 1, 'in/._A.JPG': 'fork', 'in/.cache/c.jpg': 1, 'in/notes.txt': 'text', 'in/README': 'text' },
  });
  expect(await runIn(folder, 'in', { steps: [{ op: 'invert' }] })).toMatchObject({ done: 6, failed: [], ignored: 2 });
  const outputs = ['A', 'two words', '雪 é.v2', '{ext} $&', 'sub/deep/b', 'upload'].map((name) => `${name}.ppm`);
  expect(filesIn(folder, 'out')).toEqual(['.kiln-journal', ...outputs].sort());
  expect(outputs.map((name) => levelOf(folder, 'out', name))).toEqual([255, 245, 235, 225, 215, 205]);
});

test.each([
  ['in/*.jpg', ['in/B.JPG', 'in/a (1).jpg']],
  ['in/*', ['in/B.JPG', 'in/a (1).jpg', 'in/c.png']],
  ['in/**/*.{jpg,png}', ['in/B.JPG', 'in/[2024]/d.jpg', 'in/a (1).jpg', 'in/c.png']],
  ['in/* (1).jpg', ['in/a (1).jpg']],
  ['in/[2024]/*.jpg', ['in/[2024]/d.jpg']],
  ['in/[2024]', ['in/[2024]/d.jpg']],
  ['i?/.*.jpg', ['in/.e.jpg']],
  ['in/.e.jpg', ['in/.e.jpg']],
  [['in/c.png', 'in/*.png', 'in/../in/c.png'], ['in/c.png']],
])('%s finds %j', async (places, wanted) => {
  const names = ['in/a (1).jpg', 'in/B.JPG', 'in/c.png', 'in/[2024]/d.jpg', 'in/.e.jpg', 'in/f.txt'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, 1])));
  expect((await planOf(folder, places)).map((line) => line.split(' out/')[0])).toEqual(wanted);
});

test('links are followed, but never round a loop or up to the neighbours', async () => {
  const folder = folderWith({ 'in/real/a.jpg': 1, 'elsewhere/b.jpg': 2, 'neighbour/c.jpg': 3 });
  const links = { alias: 'real', away: '../elsewhere', 'real/loop': '..', up: '..', self: 'self', 'gone.jpg': 'none' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'in', name));
  symlinkSync('../in', join(folder, 'elsewhere/back'));
  expect(await planOf(folder, 'in')).toEqual([
    'failed in/gone.jpg file-not-found',
    'in/away/b.jpg out/away/b.ppm',
    'in/real/a.jpg out/real/a.ppm',
  ]);
});

test.each([
  ['a/x', 'out/{name}-small.{ext}', ['out/p-small.JPG', 'out/q-small.png']],
  ['a/x', 'out/', ['out/p.JPG', 'out/y/q.png']],
  ['a/x', 'out', ['out/p.JPG', 'out/y/q.png']],
  ['a/x', 'out/{ext}/{dir}/', ['out/JPG/p.JPG', 'out/png/y/q.png']],
  ['a/x', '{dir}/{name}.webp', ['a/x/p.webp', 'a/x/y/q.webp']],
  [['a/x/p.JPG', 'a/z'], 'out/{dir}/{name}.webp', ['out/x/p.webp', 'out/z/p.webp']],
])('%s to %s gives %j', async (places, output, wanted) => {
  const folder = folderWith({ 'a/x/p.JPG': 1, 'a/x/y/q.png': 1, 'a/z/p.jpg': 1 });
  expect((await planOf(folder, places, output)).map((line) => line.split(' ')[1])).toEqual(wanted);
  expect(filesIn(folder)).toHaveLength(3);
});

test.each([
  ['out/{name}.webp', /a\.jpg and .*a\.png would both be written to .*a\.webp/],
  ['out/all.webp', /would both be written/],
  ['{dir}/{name}.{ext}', /would replace the input/],
  ['alias/{name}.{ext}', /would replace the input/],
  ['out/{nmae}.webp', /did you mean \{name\}/],
  ['out/{name}.txt', /expected an extension of png/],
])('%s is refused before any work', async (output, message) => {
  const folder = folderWith({ 'in/0.jpg': 1, 'in/a.jpg': 2, 'in/a.png': 3 });
  symlinkSync('in', join(folder, 'alias'));
  await expect(runIn(folder, 'in', { output, overwrite: true })).rejects.toMatchObject({
    code: 'invalid-parameter',
    message: expect.stringMatching(message),
  });
  expect(existsSync(join(folder, 'out'))).toBe(false);
  expect(readFileSync(join(folder, 'in/a.jpg'))).toEqual(grayFile(2));
});

test.each(['in/out/{name}.ppm', '{dir}/{name}-2.ppm'])(
  'outputs at %s are no inputs of the next run',
  async (output) => {
    const folder = folderWith({ 'in/a.ppm': 1 });
    await runIn(folder, 'in', { output });
    expect(await runIn(folder, 'in', { output, resume: true })).toMatchObject({ total: 1, skipped: 1 });
  },
);

test('a place with nothing in it is a failure, and stops nothing', async () => {
  const folder = folderWith({ 'in/a.jpg': 1, 'texts/a.txt': 'text' });
  expect((await runIn(folder, ['missing.jpg', 'in/*.png', 'texts', 'in'])).reports).toEqual([
    'done in/a.jpg out/in/a.ppm',
    'failed in/*.png file-not-found',
    'failed missing.jpg file-not-found',
    'failed texts file-not-found',
  ]);
});
