import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, runCommand } from '../support/cli.js';
import { filesIn, folderWith, writeFiles } from '../support/folders.js';
import { numberedY4m } from '../support/videos.js';

const PROGRAM = `
import { createEngine, customOperation, KilnError, type Pixels, pixelFunction, type Recipe, type Step } from 'kiln-gpu';
import { createParticles } from 'kiln-gpu/scene';

const kiln = await createEngine({ backend: 'cpu' });
const data = new Uint8Array(64).map((_, i) => (i % 4 === 3 ? 255 : 100 + (i >> 2)));
const photo = await kiln.open(await kiln.fromPixels({ width: 4, height: 4, data }).encode('png'));
await photo.save('in.png');
const pixels: Pixels = await photo.saturate(1.4).gaussianBlur({ sigma: 0.3 }).equalize().pixels();
export const result = [pixels.data[0], pixels.data[60], typeof createParticles, KilnError.name];
export const floats: Float32Array = (await photo.pixels({ into: new Float32Array(64) })).data;
export const named = () => photo.apply([{ op: 'mix', image: 'other', mask: 'optional' }]);
// @ts-expect-error: sigma is a number
export const wrong = () => photo.gaussianBlur({ sigma: '3' });

const effect = pixelFunction('var<uniform> lift: f32 = 0; fn pixel(color: vec4f, position: vec2i) -> vec4f { return color; }');
const whole = customOperation({ name: 'my.whole', summary: '', parameters: effect.parameters, apply: (image, values) => image.shade(effect, values) });
const glow = customOperation({
  name: 'my.glow',
  summary: '',
  parameters: {
    layer: { kind: 'image' },
    mode: { kind: 'choice', choices: ['screen', 'overlay'], default: 'screen' },
    sigma: { kind: 'number', required: false },
    lift: effect.parameters.lift,
  },
  bare: 'layer',
  apply: (image, { layer, mode, sigma = 1, lift }) => image.composite({ image: layer.gaussianBlur(sigma), mode }).shade(effect, { lift }),
});
const own = await createEngine({ backend: 'cpu', operations: [whole, glow] });
const steps: Step[] = [whole.step(), whole.step({ lift: 1 }), glow.step({ layer: 'logo' }), { op: 'my.glow', layer: 'logo', mode: 'overlay' }];
export const recipe: Recipe = { version: 1, steps };
export const change = () => own.live(photo, recipe).steps[1].set({ lift: 0.5 });
export const sigmas = steps.map((step): number | undefined => (step.op === 'gaussianBlur' ? step.sigma : 0));
// @ts-expect-error: the layer is required
export const lacking = () => glow.step({ sigma: 2 });
// @ts-expect-error: there is no such choice
export const unknown = () => glow.step({ layer: photo, mode: 'darken' });
// @ts-expect-error: built-in steps are checked as ever
export const misspelt: Step = { op: 'gaussianBlur', sgima: 2 };
`;

const BUNDLED = `
import { createEngine, parseRecipe } from 'kiln-gpu';
import { runBatch } from 'kiln-gpu/batch';

async function main() {
  const kiln = await createEngine({ backend: process.argv[2] });
  const steps = parseRecipe('{ "version": 1, "steps": [{ "op": "invert" }, { "op": "boxBlur", "radius": 700 }] }');
  await kiln.fromPixels({ width: 1, height: 1, data: Uint8Array.of(5, 5, 5, 255) }).save('one.png', { overwrite: true });
  await runBatch(kiln, 'on?.png', { steps, output: 'bundled/', overwrite: true });
  console.log(kiln.backend, (await (await kiln.open('bundled/one.png')).pixels()).data[0]);
}
main();
`;
const JOB = 'apply in.png --saturate 1.4 --gaussian-blur 3 --equalize -o out.png'.split(' ');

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
  cpSync(join(ROOT, 'test/fixtures/types'), folder, { recursive: true });
});

test.each([['es2022'], ['es2022,dom']])('the installed types resolve with the libraries %s', (lib) => {
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--lib', lib];
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', lib.includes('dom') ? '' : 'node'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(
    run(process.execPath, tsc, ...flags, ...types, 'program.ts', 'formats.ts', 'loops.ts', 'released.ts'),
  ).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test('the installed package and its command run the main job', () => {
  const printed = run(
    process.execPath,
    '-e',
    'import("./program.js").then(({ result }) => console.log(result.join()))',
  );
  expect(printed).toMatchObject({ stdout: '0,255,function,KilnError\n', stderr: '' });
  expect(run('npx', '--no', 'kiln', ...JOB)).toMatchObject({ status: 0 });
  expect(JSON.parse(run('npx', '--no', 'kiln', 'info', 'out.png', '--json').stdout).stats.red).toMatchObject({
    min: 0,
    max: 1,
  });
});

test('with no codecs installed, Y4M works, and any other video says how to get them', () => {
  writeFileSync(join(folder, 'in.y4m'), numberedY4m(2));
  expect(run('npx', '--no', 'kiln', 'apply', 'in.y4m', '--invert', '-o', 'out.y4m')).toMatchObject({ status: 0 });
  expect(run('npx', '--no', 'kiln', 'apply', 'in.y4m', '-o', 'out.mp4')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^kiln: writing mp4 .* not installed; .*"npm install @mediabunny\/server".*\n$/),
  });
  expect(readdirSync(folder).filter((name) => /mp4|tmp/.test(name))).toEqual([]);
});

test.each([
  ['esm', 'mjs'],
  ['cjs', 'cjs'],
])('a bundle for Node in %s runs on both backends', async (format, extension) => {
  const outfile = join(folder, `bundle.${extension}`);
  const settings = { bundle: true, platform: 'node', format, external: ['sharp', 'webgpu'], outfile };
  const { warnings } = await build({ stdin: { contents: BUNDLED, resolveDir: folder }, ...settings });
  expect(warnings).toEqual([]);
  for (const backend of ['cpu', 'gpu']) {
    expect(run(process.execPath, outfile, backend)).toMatchObject({ stdout: `${backend} 250\n`, stderr: '' });
  }
});

test("the manual's way of installing for a server with no GPU leaves out Dawn and the queue, and works", () => {
  const [, manifest] = /```json\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/guides/installing.md'), 'utf8'));
  const [tarball] = readdirSync(folder).filter((name) => name.endsWith('.tgz'));
  const cwd = folderWith({ 'package.json': manifest, 'none/package.json': '{}', 'in.png': 9 });
  cpSync(join(folder, tarball), join(cwd, 'kiln-gpu.tgz'));
  expect(runCommand('npm', ['install', '--prefer-offline', '--no-audit'], { cwd })).toMatchObject({ status: 0 });
  expect(
    filesIn(cwd, 'node_modules').filter((path) => /dawn|redis|bullmq/.test(path) && !path.startsWith('kiln')),
  ).toEqual([]);
  const kiln = (...args) => runCommand('npx', ['--no', 'kiln', ...args], { cwd });
  expect(kiln(...JOB)).toMatchObject({ status: 0, stderr: '' });
  expect(kiln('doctor')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/webgpu package.* is not installed/),
  });

  writeFiles(cwd, { 'none/index.js': "throw new Error('version GLIBC_2.34 not found');" });
  const cause = /did not load \(version GLIBC_2.34 not found\)\. It needs /;
  expect(kiln('doctor').stdout).toMatch(cause);
  expect(kiln(...JOB, '--overwrite', '--backend', 'gpu')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
});
