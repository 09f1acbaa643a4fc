import { createHash } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { JobRunner, parseAddress, SharedFolder } from '../../src/queue/index.ts';
import { parseJob } from '../../src/queue/job.ts';
import { engineFor } from '../support/engines.js';
import { contentsOf, filesIn, flatCube, folderWith, levelOf, writeFiles } from '../support/folders.js';

const kiln = await engineFor('cpu');
const JOB = { version: 1, input: 'a.ppm', output: 'out/a.ppm', recipe: { version: 1, steps: [{ op: 'invert' }] } };
const withTable = (path) => ({ recipe: { version: 1, steps: [{ op: 'lut', table: 't' }] }, inputs: { t: path } });

function sharedFolder() {
  const folder = folderWith({
    ...{ 'root/a.ppm': 1, 'root/look.cube': flatCube(51) },
    ...{ 'root-2/private.ppm': 2, 'root-2/look.cube': flatCube(51) },
  });
  const links = { away: '../root-2', 'away.ppm': '../root-2/private.ppm', 'new.ppm': '../root-2/new.ppm', here: '.' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'root', name));
  const runner = new JobRunner(kiln, new SharedFolder(join(folder, 'root')), { memoryBudget: 2 ** 30 });
  return { folder, run: async (changes, ...how) => runner.run(parseJob({ ...JOB, ...changes }), ...how) };
}

const OUTSIDE = 'leads outside the shared folder';

test.each([
  [{ input: '../root-2/private.ppm' }, OUTSIDE],
  [(folder) => ({ input: join(folder, 'root-2/private.ppm') }), OUTSIDE],
  [{ input: 'away/private.ppm' }, OUTSIDE],
  [{ input: 'away.ppm' }, OUTSIDE],
  [{ output: 'out/../../root-2/b.ppm' }, OUTSIDE],
  [{ output: 'away/deeper/b.ppm' }, OUTSIDE],
  [{ output: 'away.ppm' }, OUTSIDE],
  [{ output: 'new.ppm' }, 'new.ppm'],
  [withTable('away/look.cube'), OUTSIDE],
  [{ ...withTable('look.cube'), inputs: {} }, 'inputs has no file'],
  [{ output: 'here/a.ppm' }, 'is both read and written'],
  [{ input: '.' }, 'is not a regular file'],
  [{ output: '.', format: 'ppm' }, 'is not a regular file'],
  [{ input: 7 }, 'input must be a path'],
  [{ version: 2, more: true }, 'needs a newer Kiln'],
  [{ version: undefined }, 'version is missing'],
  [{ ouptut: 'b.ppm' }, 'did you mean output'],
  [{ options: { maxTotalPixels: 2 ** 50 } }, 'unknown parameter "maxTotalPixels"'],
  [{ recipe: { version: 1, steps: [{ op: 'gaussianBlur', sigma: -1 }] } }, 'step 1: gaussianBlur: sigma must be'],
  [{ recipe: { version: 1, steps: [{ op: 'invret' }] } }, 'did you mean invert'],
])('a job with %j is refused, and touches nothing', async (changes, message) => {
  const { folder, run } = sharedFolder();
  const everything = () => [contentsOf(folder, 'root-2'), levelOf(folder, 'root/a.ppm')];
  const before = everything();
  const job = typeof changes === 'function' ? changes(folder) : changes;
  await expect(run(job)).rejects.toMatchObject({ name: 'KilnError', message: expect.stringContaining(message) });
  expect(everything()).toEqual(before);
});

test('links within the folder are followed, and a table that changes is read again', async () => {
  const { folder, run } = sharedFolder();
  await run({ ...withTable('here/look.cube'), output: 'here/out/a.ppm' });
  expect(levelOf(folder, 'root/out/a.ppm')).toBe(51);
  rmSync(join(folder, 'root/look.cube'));
  writeFiles(folder, { 'root/look.cube': flatCube(255) });
  await run(withTable('here/look.cube'));
  expect(levelOf(folder, 'root/out/a.ppm')).toBe(255);
});

test("a repeated job clears away what a dead worker left of its output, and nothing of another's", async () => {
  const { folder, run } = sharedFolder();
  const leftover = (name) => {
    const mark = createHash('sha256').update(name).digest('hex').slice(0, 16);
    return `.kiln-${mark}-00000000-0000-0000-0000-000000000000.tmp`;
  };
  writeFiles(join(folder, 'root/out'), { [leftover('a.ppm')]: 'half', [leftover('b.ppm')]: 'half' });
  await run({}, true);
  expect(filesIn(folder, 'root/out')).toEqual([leftover('b.ppm'), 'a.ppm']);
});

test('a job that may replace nothing is still safe to run twice', async () => {
  const { folder, run } = sharedFolder();
  for (const isRepeat of [false, true]) expect(await run({}, isRepeat, false)).toMatchObject({ size: 17 });
  writeFiles(folder, { 'root/out/a.ppm': 9 });
  await expect(run({}, true, false)).rejects.toMatchObject({ code: 'file-exists' });
  expect(levelOf(folder, 'root/out/a.ppm')).toBe(9);
});

test('a URL is read with its parts, and shown without its secrets', () => {
  expect(parseAddress('rediss://me:p%40ss@[::1]:7000/3')).toEqual({
    shown: 'rediss://[::1]:7000/3',
    options: { host: '::1', port: 7000, db: 3, username: 'me', password: 'p@ss', tls: {} },
  });
  vi.stubEnv('KILN_REDIS_PASSWORD', 'kept apart');
  expect(parseAddress('redis://localhost').options).toMatchObject({ port: 6379, db: 0, password: 'kept apart' });
  vi.unstubAllEnvs();
  for (const url of [
    'redis://:sec/ret@h',
    'redis://u:12#secret@h',
    'http://:secret@h',
    ':secret@h',
    'redis://h?password=secret',
  ]) {
    expect(() => parseAddress(url)).toThrow(/^the queue's URL must be (?!.*sec)/);
  }
});
