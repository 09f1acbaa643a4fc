import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { landscape } from '../../src/samples/landscape.ts';
import { CLI, ROOT, runCommand, runKiln, startKiln } from '../support/cli.js';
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

const built = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', path)));
const IMPORTS = `import { createEngine } from ${built('node/index.js')};
  import { runBatch } from ${built('batch/index.js')};`;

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

test('after a collection, a batch holds no more at its 2,000th file than at its 200th, but for its journal', async () => {
  const photo = await kiln.fromPixels(landscape(160, 120)).encode('jpeg');
  const cwd = folderWith({
    'batch.mjs': `${IMPORTS}
      const held = {};
      const onProgress = ({ finished }) => {
        if (finished !== 200 && finished !== 2000) return;
        // Memory outside the heap is counted as free only by the collection after the one that found it.
        gc(); gc();
        const { heapUsed, arrayBuffers } = process.memoryUsage();
        held[finished] = heapUsed + arrayBuffers;
      };
      const options = { steps: [{ op: 'invert' }], output: 'out', concurrency: 4, onProgress };
      await runBatch(await createEngine({ backend: 'cpu', threads: 2 }), 'in', options);
      console.log(held[2000] - held[200]);`,
  });
  writeFiles(cwd, Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`in/${i}.jpg`, photo])));
  const { status, stdout } = runCommand(process.execPath, ['--expose-gc', 'batch.mjs'], { cwd });
  expect(status).toBe(0);
  // One file's pixels take 57,600 bytes.
  expect(Number.parseInt(stdout, 10) / 1800).toBeLessThan(1500);
});

test('on many cores, threads share the files, with the same results, failures and warnings', async () => {
  const frames = [0, 255].map((level) => kiln.fromPixels(flat(2, 2, [level, level, level, 255])));
  const gif = await kiln.fromFrames(frames).encode('gif');
  const kinds = [grayFile(7), 'words', gif];
  const cwd = folderWith({
    ...Object.fromEntries(Array.from({ length: 240 }, (_, i) => [`in/${i}.png`, kinds[i % 3]])),
    'look.cube': flatCube(51),
    'batch.mjs': `${IMPORTS}
      const kiln = await createEngine({ backend: 'cpu', onWarning: console.error });
      const options = { steps: [{ op: 'lut', table: 'look' }], inputs: { look: 'look.cube' } };
      const { failed } = await runBatch(kiln, 'in', { ...options, output: 'library/{name}.ppm' });
      for (const { error } of failed) console.error('kiln:', error.message);`,
    // It claims 16 cores, and holds each write until the second thread is ready.
    'cores.cjs': `require('node:os').availableParallelism = () => 16;
      const [fs, { link }] = [require('node:fs/promises'), require('node:fs/promises')];
      let replies = 0;
      const ready = new Promise((go) => process.on('worker', (it) => it.on('message', () => go(replies++))));
      fs.link = (...args) => ready.then(() => link(...args));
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

  const library = runCommand(process.execPath, ['-r', './cores.cjs', 'batch.mjs'], { cwd });
  expect([library.status, complaints(library).length]).toEqual([0, 160]);
  expect(Number(library.stdout)).toBeGreaterThan(20);
  const pictures = (folder) =>
    filesIn(cwd, folder).flatMap((name) => (name.endsWith('.ppm') ? levelOf(cwd, `${folder}/${name}`) : []));
  expect(pictures('library')).toEqual(pictures('alone'));
});

test.each([
  ['stdout', ['--json']],
  ['stderr', []],
])('a reader that closes %s stops no batch, and hides no failure', async (stream, flags) => {
  const cwd = folderWith({ ...manyFiles(40, 200), 'in/bad.ppm': 'words' });
  const child = spawn(process.execPath, [CLI, ...invertTo('out', ...flags)], { cwd });
  child[stream].destroy();
  const [status] = await once(child, 'exit');
  expect([status, filesIn(cwd, 'out').length]).toEqual([1, 40 + 1]);
});

test.each([
  ['an overlay', ['--composite', 'out/a.ppm'], 7],
  ['a table', ['--lut', 'out/a.ppm'], flatCube(51)],
  ['a recipe', ['--recipe', 'out/a.ppm'], '{ "version": 1, "steps": [] }'],
  ['a shader', ['--shader', 'out/a.ppm'], 'fn pixel(color: vec4f, position: vec2i) -> vec4f { return color; }'],
])('a batch does not replace %s that it reads', (_, flags, content) => {
  const cwd = folderWith({ 'in/a.ppm': 1, 'out/a.ppm': content });
  const before = contentsOf(cwd);
  const { status, stderr } = runKiln(['apply', 'in', ...flags, '-o', 'out/', '--overwrite'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('would replace the input out/a.ppm')]);
  expect(contentsOf(cwd)).toEqual(before);
});
