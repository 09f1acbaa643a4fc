// What other systems do to paths and files. Windows is played by its rules for paths, and by a rename that fails.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeWholeFile } from '../../src/node/files.ts';
import * as fs from '../../src/node/fs.ts';
import { CLI, runCommand, runKiln } from '../support/cli.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { filesIn, folderWith, grayFile } from '../support/folders.js';

describe.runIf(process.platform === 'linux')('a name that is not UTF-8', () => {
  const latin1 = (...parts) => Buffer.from(join(...parts), 'latin1');

  function oldArchive() {
    const cwd = folderWith({ 'in/cafè.ppm': 3 });
    mkdirSync(latin1(cwd, 'in/été'));
    for (const [name, level] of Object.entries({ 'café.ppm': 1, 'été/a.ppm': 2 })) {
      writeFileSync(latin1(cwd, 'in', name), grayFile(level));
    }
    return cwd;
  }

  test('is converted under the same name, shown by its bytes, and resumed', () => {
    const cwd = oldArchive();
    const apply = () => runKiln(['apply', 'in', '--invert', '-o', 'out', '--resume'], { cwd });
    expect(apply()).toMatchObject({ status: 0, stderr: expect.stringContaining('in/caf\\xe9.ppm → out/caf\\xe9.ppm') });
    const outputs = [latin1(cwd, 'out/café.ppm'), latin1(cwd, 'out/été/a.ppm'), join(cwd, 'out/cafè.ppm')];
    expect(outputs.map((path) => readFileSync(path).at(-1))).toEqual([254, 253, 252]);
    expect(apply().stderr).toContain('3 done already');
  });

  test('may come from the shell', () => {
    const cwd = oldArchive();
    const { status } = runCommand('sh', ['-c', '"$0" "$1" apply in/*.ppm -o out/', process.execPath, CLI], { cwd });
    expect([status, existsSync(latin1(cwd, 'out/café.ppm'))]).toEqual([0, true]);
  });

  test('may be that of the working folder', () => {
    const cwd = oldArchive();
    const line = 'cd in/*/ && "$0" "$1" apply . ../*.ppm -o ../../out/';
    const { status } = runCommand('sh', ['-c', line, process.execPath, CLI], { cwd });
    expect([status, existsSync(latin1(cwd, 'out/été/a.ppm'))]).toEqual([0, true]);
  });

  test('keeps all its bytes', () => {
    const folder = folderWith({});
    const byte = fc.oneof(fc.integer({ min: 128, max: 255 }), fc.constantFrom(65, 0xc3, 0xa9, 0xed, 0xb3));
    return checkProperty(fc.array(byte, { minLength: 1, maxLength: 8 }), async (bytes) => {
      const path = Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(bytes)]);
      fs.appendFileSync(JSON.parse(JSON.stringify(fs.pathOfBytes(path))), bytes.join());
      expect(readFileSync(path, 'utf8')).toBe(bytes.join());
    });
  });
});

describe('on Windows', () => {
  test('inputs on several drives get a folder for each', async () => {
    vi.doMock('node:path', () => win32);
    onTestFinished(() => vi.doUnmock('node:path'));
    const { commonFolder, wayDown } = await import('../../src/batch/paths.ts?windows');
    const folders = ['C:\\photos\\2024', 'D:\\scans', '\\\\nas\\share\\old'];
    const base = folders.reduce(commonFolder);
    expect(folders.map((it) => wayDown(base, it))).toEqual(['C\\photos\\2024', 'D\\scans', 'nas\\share\\old']);
    expect(wayDown(commonFolder('C:\\photos\\2024', 'c:\\photos\\2025'), folders[0])).toBe('2024');
  });

  function lockedFor(tries) {
    const { rename } = fs;
    const locked = Object.assign(new Error('locked'), { code: 'EPERM' });
    const spies = [
      vi.spyOn(process, 'platform', 'get').mockReturnValue('win32'),
      vi
        .spyOn(fs, 'rename')
        .mockImplementation((...paths) => (tries-- > 0 ? Promise.reject(locked) : rename(...paths))),
    ];
    onTestFinished(() => spies.map((spy) => spy.mockRestore()));
    const folder = folderWith({ 'a.txt': 'old' });
    const write = () => writeWholeFile(join(folder, 'a.txt'), Buffer.from('new'), { overwrite: true });
    return { write, found: () => [filesIn(folder), readFileSync(join(folder, 'a.txt'), 'utf8')] };
  }

  test('a passing lock is waited out', async () => {
    const { write, found } = lockedFor(3);
    await write();
    expect(found()).toEqual([['a.txt'], 'new']);
  });

  test('a lasting lock is an error, which loses nothing', async () => {
    const { write, found } = lockedFor(Infinity);
    await expectKilnError(write, 'write-failed', 'a.txt');
    expect(found()).toEqual([['a.txt'], 'old']);
  });
});
