import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, runCommand } from '../support/cli.js';

const PROGRAM = `
import { createEngine, KilnError, type Pixels } from 'kiln-gpu';
import { createParticles } from 'kiln-gpu/scene';

const kiln = await createEngine({ backend: 'cpu' });
const data = new Uint8Array(64).map((_, i) => (i % 4 === 3 ? 255 : 100 + (i >> 2)));
const photo = await kiln.open(await kiln.fromPixels({ width: 4, height: 4, data }).encode('png'));
await photo.save('in.png');
const pixels: Pixels = await photo.saturate(1.4).gaussianBlur({ sigma: 0.3 }).equalize().pixels();
export const result = [pixels.data[0], pixels.data[60], typeof createParticles, KilnError.name];
export const floats: Float32Array = (await photo.pixels({ into: new Float32Array(64) })).data;
// @ts-expect-error: sigma is a number
export const wrong = () => photo.gaussianBlur({ sigma: '3' });
`;

const folder = mkdtempSync(join(tmpdir(), 'kiln-package-'));
const run = (command, ...args) => runCommand(command, args, { cwd: folder });
afterAll(() => rmSync(folder, { recursive: true, force: true }));

beforeAll(() => {
  // Packing builds, and the other tests are using dist/, so it is a copy with no scripts that is packed.
  const copy = join(folder, 'checkout');
  mkdirSync(copy);
  for (const name of ['package.json', 'README.md', 'LICENSE', 'dist', 'docs'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  runCommand('npm', ['pkg', 'delete', 'scripts'], { cwd: copy });
  const tarball = run('npm', 'pack', './checkout', '--silent').stdout.trim();
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  expect(run('npm', 'install', '--prefer-offline', '--no-audit', `./${tarball}`)).toMatchObject({ status: 0 });
  writeFileSync(join(folder, 'program.ts'), PROGRAM);
});

test.each([['es2022'], ['es2022,dom']])('the installed types resolve with the libraries %s', (lib) => {
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--lib', lib];
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', lib.includes('dom') ? '' : 'node'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(run(process.execPath, tsc, ...flags, ...types, 'program.ts')).toMatchObject({ status: 0, stdout: '' });
});

test('the installed package and its command run the main job', () => {
  const printed = run(
    process.execPath,
    '-e',
    'import("./program.js").then(({ result }) => console.log(result.join()))',
  );
  expect(printed).toMatchObject({ stdout: '0,255,function,KilnError\n', stderr: '' });
  const job = 'apply in.png --saturate 1.4 --gaussian-blur 3 --equalize -o out.png'.split(' ');
  expect(run('npx', '--no', 'kiln', ...job)).toMatchObject({ status: 0 });
  expect(JSON.parse(run('npx', '--no', 'kiln', 'info', 'out.png', '--json').stdout).stats.red).toMatchObject({
    min: 0,
    max: 1,
  });
});
