import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { landscape } from '../../src/samples/landscape.ts';
import { CLI, runCommand, runKiln, startKiln } from '../support/cli.js';
import {
  contentsOf,
  filesIn,
  flatCube,
  folderWith,
  grayFile,
  levelOf,
  manyFiles,
  writeFiles,
} from '../support/folders.js';
import { flat, seededRandom } from '../support/images.js';
import { kiln } from './support.js';

const invertTo = (output, ...flags) => ['apply', 'in', '--invert', '-o', output, ...flags];

test('a batch that is killed again and again ends with the files of an unbroken one, and no others', async () => {
  const cwd = folderWith(manyFiles(150, 96));
  expect(runKiln(invertTo('unbroken'), { cwd }).status).toBe(0);
  const random = seededRandom(8);
  for (let kills = 0; kills < 6; kills++) {
    const run = startKiln(invertTo('broken', '--resume'), { cwd });
    await run.until(new RegExp(`(→[^]*){${1 + Math.floor(4 * random())}}`));
    await pause(4 * random());
    expect(await run.kill()).toMatchObject({ signal: 'SIGKILL' });
  }
  expect(runKiln(invertTo('broken', '--resume'), { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('done already'),
  });
  expect(contentsOf(cwd, 'broken')).toEqual(contentsOf(cwd, 'unbroken'));
  expect([filesIn(cwd, 'broken').length, levelOf(cwd, 'broken/2/149.ppm')]).toEqual([151, 255 - 149]);
});

test('a file that is half written at the kill is cleared away', async () => {
  const cwd = folderWith({ 'in/a.ppm': grayFile(5, 3000, 2000), 'out/.keep': '' });
  const run = startKiln(['apply', 'in', '-o', 'out'], { cwd });
  const watcher = watch(join(cwd, 'out'), (_, name) => name.endsWith('.tmp') && run.kill());
  await run.exited.finally(() => watcher.close());
  expect(filesIn(cwd, 'out')).toContainEqual(expect.stringMatching(/\.tmp$/));
  expect(runKiln(['apply', 'in', '-o', 'out', '--resume'], { cwd }).status).toBe(0);
  expect(filesIn(cwd, 'out')).toEqual(['.keep', '.kiln-journal', 'a.ppm']);
});

test('Ctrl-C stops cleanly, and says how to go on', async () => {
  const cwd = folderWith(manyFiles(200, 96));
  const run = startKiln(invertTo('out', '--concurrency', '12'), { cwd });
  await run.until(/→/);
  const { status, stderr } = await run.kill('SIGINT');
  const [, done, left] = /kiln: stopped: (\d+) done, (\d+) left; add --resume to go on\n$/.exec(stderr).map(Number);
  expect([status, done + left, filesIn(cwd, 'out').length]).toEqual([130, 200, done + 1]);
  expect(stderr).toMatch(/^(kiln: .*\n)+$/);
});

test('a disk that takes only part of a file is left with none of it, and keeps the file that was there', () => {
  const cwd = folderWith({ 'in/large.ppm': grayFile(1, 300, 300), 'in/small.ppm': 2, 'out/large.ppm': 77 });
  // The limit fails a write in its middle, as a full disk does, and needs no file system of its own.
  const limited = ['-c', 'ulimit -f 64; exec "$@"', 'sh', process.execPath, CLI];
  const { status, stderr } = runCommand('sh', [...limited, ...invertTo('out', '--overwrite')], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining('cannot write out/large.ppm: the file is larger')]);
  expect(filesIn(cwd, 'out')).toEqual(['.kiln-journal', 'large.ppm', 'small.ppm']);
  expect(levelOf(cwd, 'out/large.ppm')).toBe(77);
  expect(runKiln(invertTo('out', '--resume'), { cwd }).stderr).toContain('1 done, 1 done already');
});

// The peak moves by a few percent with when the collector runs. A leak would fail both tries.
test('2,000 files take at most 1.2 times the memory of 200', { retry: 1 }, async () => {
  const photo = await kiln.fromPixels(landscape(160, 120)).encode('jpeg');
  // A child starts with its parent's maxRSS, so it samples its own.
  const cwd = folderWith({
    'peak.cjs': `let peak = 0;
      setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5).unref();
      process.on('exit', () => require('node:fs').writeFileSync('peak', String(peak)));`,
  });
  const [few, many] = [200, 2000].map((count) => {
    writeFiles(cwd, Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/${i}.jpg`, photo])));
    const args = ['-r', './peak.cjs', CLI, ...invertTo(`out-${count}`, '--concurrency', '4', '--backend', 'cpu')];
    expect(runCommand(process.execPath, args, { cwd }).status).toBe(0);
    return Number(readFileSync(join(cwd, 'peak'), 'utf8'));
  });
  expect(many / few, `${few} and ${many} bytes`).toBeLessThan(1.2);
});

test('on many cores, threads share the files, with the same results, failures and warnings', async () => {
  const frames = [0, 255].map((level) => kiln.fromPixels(flat(2, 2, [level, level, level, 255])));
  const gif = await kiln.fromFrames(frames).encode('gif');
  const kinds = [grayFile(7), 'words', gif];
  const cwd = folderWith({
    ...Object.fromEntries(Array.from({ length: 240 }, (_, i) => [`in/${i}.png`, kinds[i % 3]])),
    'look.cube': flatCube(51),
    // It claims 16 cores, and holds each write until the second thread is ready.
    'cores.cjs': `require('node:os').availableParallelism = () => 16;
      const [fs, { writeFile }] = [require('node:fs/promises'), require('node:fs/promises')];
      let replies = 0;
      const ready = new Promise((go) => process.on('worker', (it) => it.on('message', () => go(replies++))));
      fs.writeFile = (...args) => ready.then(() => writeFile(...args));
      process.on('exit', () => console.log(replies));`,
  });
  const args = (output) => ['apply', 'in', '--lut', 'look.cube', '-o', `${output}/{name}.ppm`, '--backend', 'cpu'];
  const shared = runCommand(process.execPath, ['-r', './cores.cjs', CLI, ...args('shared')], { cwd });
  const alone = runKiln([...args('alone'), '--explain'], { cwd });
  expect(Number(shared.stdout)).toBeGreaterThan(20);
  const complaints = ({ stderr }) => stderr.match(/.*(not an image|only the first).*/g).sort();
  expect([shared.status, complaints(shared)]).toEqual([1, complaints(alone)]);
  expect(contentsOf(cwd, 'shared')).toEqual(contentsOf(cwd, 'alone'));
  expect([complaints(shared).length, levelOf(cwd, 'shared/237.ppm')]).toEqual([160, 51]);
});
