import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { runBatch } from '../../src/batch/index.ts';
import { landscape } from '../../src/samples/landscape.ts';
import { describeBackends, withEngine } from '../support/engines.js';
import { filesIn, flatCube, folderWith, grayFile, levelOf, manyFiles } from '../support/folders.js';
import { flat } from '../support/images.js';
import { kiln, runIn } from './support.js';

describeBackends('a batch', (engine) => {
  test('takes steps, a recipe with inputs, or a function', async () => {
    const folder = folderWith({ 'in/a.ppm': 10, 'in/b.ppm': 20, 'look.cube': flatCube(51) });
    const levelsAfter = async (options) => {
      await runBatch(engine, join(folder, 'in'), { output: join(folder, 'out'), overwrite: true, ...options });
      return ['a.ppm', 'b.ppm'].map((name) => levelOf(folder, 'out', name));
    };
    expect(await levelsAfter({ steps: [{ op: 'invert' }] })).toEqual([245, 235]);
    expect(await levelsAfter({ steps: (image) => image.invert().invert() })).toEqual([10, 20]);
    const steps = { version: 1, steps: [{ op: 'lut', table: 'look' }] };
    expect(await levelsAfter({ steps, inputs: { look: join(folder, 'look.cube') } })).toEqual([51, 51]);
  });
});

test('bad files stop nothing, and are named', async () => {
  const folder = folderWith({
    ...{ 'in/cut.jpg': grayFile(1, 9, 9).subarray(0, 30), 'in/empty.png': '', 'in/text.png': 'words' },
    ...{
      'in/good.png': grayFile(7, 4, 4),
      'in/small.png': 1,
      'in/taken.png': grayFile(7, 4, 4),
      'out/taken.ppm': 'mine',
    },
  });
  const { reports, failed } = await runIn(folder, 'in', { steps: [{ op: 'crop', x: 0, y: 0, width: 3, height: 3 }] });
  expect(reports).toEqual([
    'done in/good.png out/good.ppm',
    'failed in/cut.jpg damaged-file',
    'failed in/empty.png damaged-file',
    'failed in/small.png invalid-parameter',
    'failed in/taken.png file-exists',
    'failed in/text.png unsupported-format',
  ]);
  expect(failed).toHaveLength(5);
  expect(filesIn(folder, 'out')).toEqual(['.kiln-journal', 'good.ppm', 'taken.ppm']);
  expect(readFileSync(join(folder, 'out/taken.ppm'), 'utf8')).toBe('mine');
});

test.each([
  [{ steps: [{ op: 'invert' }, { op: 'gaussianBlur', sigma: -1 }] }, 'step 2: gaussianBlur: sigma must be'],
  [{ steps: [{ op: 'lut', table: 'look' }] }, '"look"'],
  [{ steps: 'invert' }, 'a recipe must be'],
  [{ steps: (image) => image, resume: true }, 'resume needs a revision'],
  [{ quality: 0 }, 'quality must be'],
  [{ concurrency: 0 }, 'concurrency must be'],
  [{ overwirte: true }, 'did you mean overwrite'],
])('what is wrong with the whole batch is refused before any work (%#)', async (options, message) => {
  const folder = folderWith({ 'in/a.ppm': 1 });
  await expect(runIn(folder, 'in', options)).rejects.toThrow(message);
  expect(existsSync(join(folder, 'out'))).toBe(false);
});

test('files that are read into the same memory, one after another, keep their own pixels', async () => {
  const levels = [200, 10, 90, 255, 0];
  const files = levels.map(async (level, i) => [
    `in/${i}.jpg`,
    await kiln.fromPixels(flat(16, 16, [level, level, level, 255])).encode('jpeg', { quality: 100 }),
  ]);
  const folder = folderWith(Object.fromEntries(await Promise.all(files)));
  await runIn(folder, 'in', { concurrency: 1 });
  expect(levels.map((_, i) => levelOf(folder, `out/${i}.ppm`))).toEqual(levels);
});

test('every frame of an animation is treated', async () => {
  const frames = [0, 255].map((level) => kiln.fromPixels(flat(4, 4, [level, level, level, 255])));
  const folder = folderWith({ 'in/a.gif': await kiln.fromFrames(frames).encode('gif'), 'in/b.png': 0 });
  expect(await runIn(folder, 'in', { output: 'out', steps: [{ op: 'invert' }] })).toMatchObject({ done: 2 });
  const levels = [];
  for await (const { image } of (await kiln.openAnimation(join(folder, 'out/a.gif'))).frames()) {
    levels.push((await image.pixels()).data[0]);
  }
  expect(levels).toEqual([255, 0]);
});

test('a signal stops it, and resuming does the rest', async () => {
  const folder = folderWith(manyFiles(30, 4));
  const controller = new AbortController();
  let done = 0;
  const onProgress = () => ++done === 5 && controller.abort();
  const stopped = runIn(folder, 'in', { signal: controller.signal, onProgress, concurrency: 3 });
  await expect(stopped).rejects.toMatchObject({ code: 'aborted' });
  expect(done).toBeLessThan(9);
  expect(filesIn(folder, 'out')).toHaveLength(done + 1);
  expect(await runIn(folder, 'in', { resume: true })).toMatchObject({ skipped: done, done: 30 - done });
});

test.each([
  [2 ** 30, 6],
  [2 ** 20, 1],
])('with a budget of %i bytes, %i files are decoded at once', async (memoryBudget, wanted) => {
  const picture = await kiln.fromPixels(flat(200, 200, [1, 2, 3, 255])).encode('png');
  const folder = folderWith(Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`in/${i}.png`, picture])));
  let [underWay, most] = [0, 0];
  await withEngine({ backend: 'cpu' }, (engine) => {
    const { platform } = engine.session;
    const decode = async (...args) => {
      most = Math.max(most, ++underWay);
      // Long enough for every other file that may start to do so.
      for (let i = 0; i < (wanted > 1 ? 500 : 3) && most < 6; i++) await new Promise((go) => setTimeout(go, 10));
      return platform.decode(...args).finally(() => underWay--);
    };
    engine.session.platform = { ...platform, decode };
    return runBatch(engine, join(folder, 'in'), { output: join(folder, 'out'), memoryBudget, concurrency: 6 });
  });
  expect(most).toBe(wanted);
});

test.each([
  [{ width: 100 }, 1],
  [{ width: 97, height: 97, fit: 'inside' }, 1],
  [{ height: 131 }, 6],
  [{ width: 50, height: 60 }, 1],
  [{ width: 90, height: 40, fit: 'contain' }, 6],
])(
  'a thumbnail of %j that is shrunk on load has the size and the look of one that is not',
  async (box, orientation) => {
    const { data } = landscape(1003, 677);
    const jpeg = sharp(data, { raw: { width: 1003, height: 677, channels: 4 } }).withMetadata({ orientation });
    const folder = folderWith({ 'in/a.jpg': await jpeg.jpeg({ quality: 95 }).toBuffer() });
    const thumbnail = async (shrinkOnLoad) => {
      await runIn(folder, 'in', { steps: [{ op: 'resize', ...box }], shrinkOnLoad, overwrite: true });
      return (await kiln.open(join(folder, 'out/a.ppm'))).pixels();
    };
    const [quick, whole] = [await thumbnail(true), await thumbnail(false)];
    expect(whole).toEqual(await (await kiln.open(join(folder, 'in/a.jpg'))).resize(box).pixels());
    expect([quick.width, quick.height]).toEqual([whole.width, whole.height]);
    const gapOf = (data) => data.reduce((sum, value, i) => sum + Math.abs(value - whole.data[i]), 0) / data.length;
    const sharps = sharp(join(folder, 'in/a.jpg'), { autoOrient: true })
      .resize({ ...box, width: whole.width, height: whole.height })
      .ensureAlpha();
    expect(gapOf(quick.data)).toBeGreaterThan(0);
    // sharp shrinks on load too, so its thumbnail shows what that costs. Rounding twice may add a quarter of a level.
    expect(gapOf(quick.data)).toBeLessThan(gapOf(await sharps.raw().toBuffer()) + 0.25);
  },
);
