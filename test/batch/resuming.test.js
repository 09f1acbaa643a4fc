import { appendFileSync, readFileSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { filesIn, flatCube, folderWith, grayFile, levelOf, writeFiles } from '../support/folders.js';
import { runIn } from './support.js';

const STEPS = [{ op: 'lut', table: 'look' }];

async function finishedBatch() {
  const folder = folderWith({ 'in/a.ppm': 1, 'in/b.ppm': 2, 'look.cube': flatCube(51) });
  const resume = (options) =>
    runIn(folder, 'in', { steps: STEPS, inputs: { look: join(folder, 'look.cube') }, resume: true, ...options });
  expect(await resume()).toMatchObject({ done: 2 });
  return { folder, resume, journal: join(folder, 'out/.kiln-journal') };
}

test.each([
  ['nothing has changed', () => {}, 0],
  ['the table is written again as it was', (folder) => writeFiles(folder, { 'look.cube': flatCube(51) }), 0],
  ['an input has another time', (folder) => utimesSync(join(folder, 'in/a.ppm'), 5, 5), 1],
  ['an output is gone', (folder) => rmSync(join(folder, 'out/a.ppm')), 1],
  ['an output is cut short', (folder) => truncateSync(join(folder, 'out/a.ppm'), 3), 1],
  ['the table has changed', (folder) => writeFiles(folder, { 'look.cube': flatCube(102) }), 2],
])('when %s, the right files are done again', async (_, change, redone) => {
  const { folder, resume } = await finishedBatch();
  change(folder);
  expect(await resume()).toMatchObject({ done: redone, skipped: 2 - redone, failed: [] });
  expect(levelOf(folder, 'out/a.ppm')).toBe(redone === 2 ? 102 : 51);
  expect(await resume()).toMatchObject({ skipped: 2 });
});

test.each([
  [{ steps: [...STEPS, { op: 'invert' }] }, 2],
  [{ quality: 50 }, 2],
  [{ format: 'pgm' }, 2],
  [{ shrinkOnLoad: true }, 2],
  [{ steps: { version: 1, steps: [{ table: 'look', op: 'lut' }] }, concurrency: 1, keepMetadata: false }, 0],
])('with %j, %i files are done again', async (options, redone) => {
  const { resume } = await finishedBatch();
  expect(await resume(options)).toMatchObject({ done: redone, skipped: 2 - redone });
});

test("a function is known by its revision, and a dry run doesn't count", async () => {
  const { resume } = await finishedBatch();
  const steps = (image) => image.invert();
  expect(await resume({ steps, revision: '1', dryRun: true })).toMatchObject({ planned: 2, done: 0 });
  for (const [revision, done] of [
    ['1', 2],
    ['1', 0],
    ['2', 2],
  ]) {
    expect(await resume({ steps, revision })).toMatchObject({ done });
  }
});

test("resuming replaces neither a stranger's file nor another input's output", async () => {
  const { folder, resume } = await finishedBatch();
  rmSync(join(folder, 'in/b.ppm'));
  writeFiles(folder, { 'in/b.png': 3, 'in/c.ppm': 4, 'out/c.ppm': 99 });
  const { reports } = await resume();
  expect(reports.slice(0, 2)).toEqual(['failed in/b.png file-exists', 'failed in/c.ppm file-exists']);
  expect(levelOf(folder, 'out/c.ppm')).toBe(99);
  expect(await resume({ overwrite: true })).toMatchObject({ done: 2, skipped: 1 });
});

test('an output that was begun is done again, and a torn line is passed over', async () => {
  const { folder, resume, journal } = await finishedBatch();
  const whole = readFileSync(journal, 'utf8');
  appendFileSync(journal, '{"version":1,"output":"a.ppm","input":"../in/a.ppm"}\n{"version":1,"output":"b.p');
  writeFiles(folder, { 'out/a.ppm': 200 });
  expect(await resume()).toMatchObject({ done: 1, skipped: 1 });
  expect([levelOf(folder, 'out/a.ppm'), readFileSync(journal, 'utf8')]).toEqual([51, whole]);
});

test('batches that share a folder keep their records, and a newer journal is left alone', async () => {
  const { folder, resume, journal } = await finishedBatch();
  const others = ['out/{name}-x.ppm', 'out/{name}-y.ppm'];
  for (const output of others) await resume({ output });
  for (const output of [undefined, ...others]) expect(await resume({ output })).toMatchObject({ skipped: 2 });
  appendFileSync(journal, '{"version":2}\n');
  await expect(resume()).rejects.toThrow('needs a newer Kiln');
  expect(filesIn(folder, 'out')).toHaveLength(7);
});

test.each([
  ['by its checksum', `"crc32":${crc32(grayFile(99))}`, 99, 'done in/c.ppm out/c.ppm', 51],
  ['by another checksum', `"crc32":${crc32(grayFile(98))}`, 99, 'failed in/c.ppm file-exists', 99],
  ['by a job, and other than its result', '"job":"kiln-0"', 99, 'failed in/c.ppm file-exists', 99],
  ['by a job, and the same as its result', '"job":"kiln-0"', 51, 'done in/c.ppm out/c.ppm', 51],
])('a file where a new output was to be written, known %s', async (_, intent, found, report, level) => {
  const { folder, resume, journal } = await finishedBatch();
  appendFileSync(journal, `{"version":1,"output":"c.ppm","input":"../in/c.ppm",${intent}}\n`);
  writeFiles(folder, { 'in/c.ppm': 4, 'out/c.ppm': found });
  expect([(await resume()).reports[0], levelOf(folder, 'out/c.ppm')]).toEqual([report, level]);
});

test('a write that failed gives no right to a file that is put there later', async () => {
  const folder = folderWith({ 'in/sub/a.ppm': 1, 'out/sub': 'a file where a folder is needed' });
  expect((await runIn(folder, 'in')).reports).toEqual(['failed in/sub/a.ppm write-failed']);
  rmSync(join(folder, 'out/sub'));
  writeFiles(folder, { 'out/sub/a.ppm': 99 });
  expect((await runIn(folder, 'in', { resume: true })).reports).toEqual(['failed in/sub/a.ppm file-exists']);
});
