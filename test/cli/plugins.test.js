import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { startRedis } from '../queue/redis.js';
import { CLI, ROOT, runCommand, runKiln, startKiln } from '../support/cli.js';
import { BACKENDS, engineFor } from '../support/engines.js';
import { contentsOf, folderWith, levelOf, manyFiles, writeFiles } from '../support/folders.js';
import { flat } from '../support/images.js';

const built = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', path)));

const shaderAdding = (levels) => `var<uniform> gains: vec3f = vec3f(1);
  fn pixel(color: vec4f, position: vec2i) -> vec4f { return vec4f(color.rgb * gains + ${levels}.0 / 255, 1); }`;

/** A plugin of three files, in a folder with no node_modules. */
const PLUGIN = {
  'fx/my.mjs': `import { customOperation } from 'kiln-gpu';
    import { effect } from './effect.mjs';
    export default [
      customOperation({
        name: 'my.addLight', summary: 'Scales and adds.', parameters: effect.parameters, bare: 'gains',
        apply: (image, values) => image.shade(effect, values),
      }),
      customOperation({
        name: 'my.stamp', summary: 'Lays an image on top.', bare: 'layer',
        parameters: { layer: { kind: 'image' }, opacity: { kind: 'number', unit: '%', default: 0.5, doc: 'How much.' } },
        apply: (image, { layer, opacity }) => image.composite({ image: layer, opacity }),
      }),
    ];`,
  'fx/effect.mjs': `import { readFileSync } from 'node:fs';
    import { pixelFunction } from 'kiln-gpu';
    export const effect = pixelFunction(readFileSync(new URL('add.wgsl', import.meta.url), 'utf8'));`,
  'fx/add.wgsl': shaderAdding(1),
};
const WITH_OWN_COPY = Object.fromEntries(
  Object.entries(PLUGIN).map(([name, text]) => [name, text.replace("'kiln-gpu'", built('node/index.js'))]),
);
const LOAD = ['--plugin', 'fx/my.mjs'];

const exporting = (name, apply = '(image) => image') =>
  `export default { name: '${name}', summary: '', apply: ${apply} };`;

test('operations from several plugins are flags and steps of recipes, in the order written', () => {
  const cwd = folderWith({
    ...{ ...PLUGIN, 'in.ppm': 100, 'logo.ppm': 20 },
    'plain.cjs': "module.exports = { name: 'other.invert', summary: '', apply: (image) => image.invert() };",
    'look.json': '{ "version": 1, "steps": [{ "op": "my.stamp", "layer": "logo" }] }',
  });
  const steps = ['--my.add-light', '1,1,0.5', '--other.invert', '--my.stamp', 'logo.ppm,opacity=25%'];
  const recipe = ['--recipe', 'look.json', '--input', 'logo=logo.ppm'];
  const plugins = [...LOAD, '--plugin=plain.cjs', '--plugin', './fx/my.mjs'];
  const run = runKiln(['apply', 'in.ppm', ...steps, ...recipe, ...plugins, '-o', 'out.ppm'], { cwd });
  expect(run).toMatchObject({ status: 0, stderr: '' });
  expect(levelOf(cwd, 'out.ppm')).toBe((0.75 * (255 - 51) + 0.25 * 20 + 20) / 2);
});

test.each(BACKENDS)("a plugin's own copy of Kiln works beside the command's, on an animation (%s)", async (backend) => {
  const kiln = await engineFor('cpu');
  const frames = [10, 20].map((level) => kiln.fromPixels(flat(2, 2, [level, level, level, 255])));
  const cwd = folderWith({
    ...WITH_OWN_COPY,
    'in.gif': await kiln.fromFrames(frames).encode('gif'),
    'more.wgsl': shaderAdding(30),
  });
  // The flips keep the two functions in passes of their own, which differ in nothing but their code.
  const steps = [
    '--flip',
    'horizontal',
    '--my.add-light',
    '--flip',
    'horizontal',
    '--shader',
    'more.wgsl',
    '--flip',
    'horizontal',
  ];
  const run = runKiln(['apply', 'in.gif', ...LOAD, ...steps, '-o', 'out.gif', '--backend', backend], { cwd });
  expect(run).toMatchObject({ status: 0, stderr: '' });
  const { image } = await (await kiln.openAnimation(join(cwd, 'out.gif'))).frame(1);
  expect((await image.pixels()).data[0]).toBe(51);
});

test("a mistake that a plugin's own copy finds in a shader stops a batch, as any other does", () => {
  const cwd = folderWith({ ...WITH_OWN_COPY, 'fx/add.wgsl': shaderAdding('left + 1'), 'in/a.ppm': 1 });
  const { status, stderr } = runKiln(['apply', 'in', ...LOAD, '--my.add-light', '-o', 'out', '--backend', 'cpu'], {
    cwd,
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^kiln: pixel function:2:\d+: unresolved value 'left'/)]);
});

test('they have a place in the help and in "kiln ops"', () => {
  const cwd = folderWith(PLUGIN);
  const printed = (...args) => runKiln([...args, ...LOAD], { cwd }).stdout;
  for (const args of [
    ['apply', '--help'],
    ['help', 'apply'],
  ]) {
    expect(printed(...args)).toMatch(/Steps from plugins:\n +--my.add-light \[value\] +Scales and adds/);
  }
  expect(printed('ops', 'my.stamp')).toMatch(
    /^--my.stamp <layer>\n.*\n.*\n +opacity: a number; default 0.5. How much.\n$/,
  );
  expect(JSON.parse(printed('ops', '--json')).at(-2)).toMatchObject({ name: 'my.addLight', bare: 'gains' });
});

test.each([
  [undefined, [], 1, 'cannot read bad.mjs: no such file or folder'],
  ['\nthrow new Error("no licence");', [], 2, 'bad.mjs failed to load: no licence (line 2)'],
  ['await new Promise(() => {});', [], 2, 'bad.mjs failed to load: it awaits something that never finishes'],
  ['export default {;', [], 2, '"node --check bad.mjs" shows the line'],
  ['export const glow = {};', [], 2, 'bad.mjs: the default export must be an operation or a list of them, got none'],
  ['export default () => {};', [], 2, 'got a function'],
  [exporting('sepia'), [], 2, 'bad.mjs: the name "sepia" is taken by a built-in operation'],
  [exporting('output'), [], 2, `bad.mjs: the name "output" is kept for Kiln's own operations and flags`],
  [exporting('my.stamp'), [], 2, /bad.mjs: the name "my.stamp" is taken by .*my.mjs/],
  [exporting('my.own', '() => 3'), ['--my.own'], 1, 'my.own: apply must give an image, got 3'],
  [exporting('my.own'), ['--my.onw'], 2, 'did you mean --my.own?'],
  [
    exporting('my.own'),
    ['--my.add-light', '1,2'],
    2,
    'my.addLight: gains must be a list of 3, each a number, got [1,2]',
  ],
])('a bad plugin or step gets one line, and nothing is written (%#)', (source, steps, code, message) => {
  const cwd = folderWith({ ...PLUGIN, 'in.ppm': 1, ...(source && { 'bad.mjs': source }) });
  const args = ['apply', 'in.ppm', ...LOAD, '--plugin', 'bad.mjs', ...steps, '-o', 'out.ppm'];
  const { status, stderr } = runKiln(args, { cwd });
  expect(stderr).toMatch(message);
  expect([status, stderr.split('\n').length, existsSync(join(cwd, 'out.ppm'))]).toEqual([code, 2, false]);
});

test("only --plugin loads code: neither a step nor another flag's value does", () => {
  const cwd = folderWith({
    ...{ 'in.ppm': 1, 'own.mjs': 'console.log("loaded");' },
    'look.json': '{ "version": 1, "steps": [{ "op": "own.mjs" }] }',
  });
  const apply = (...flags) => runKiln(['apply', 'in.ppm', ...flags, '-o', 'out.png'], { cwd });
  const refusal = { status: 2, stdout: '', stderr: expect.stringMatching(/own\.mjs.*--plugin/) };
  expect(apply('--own.mjs')).toMatchObject(refusal);
  expect(apply('--recipe', 'look.json')).toMatchObject(refusal);
  expect(apply('--artist', '--plugin=own.mjs')).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test("a resumed batch notices a change in a plugin's modules and shaders, where its steps use one", () => {
  const cwd = folderWith({ ...PLUGIN, 'in/a.ppm': 100 });
  const resume = (...flags) => {
    const { stdout } = runKiln(['apply', 'in', '-o', 'out', '--resume', '--json', ...flags], { cwd });
    return [JSON.parse(stdout.split('\n')[0]).status, levelOf(cwd, 'out/a.ppm')];
  };
  const own = [...LOAD, '--my.add-light'];
  expect(resume('--invert')).toEqual(['done', 155]);
  expect(resume('--invert', ...LOAD)).toEqual(['skipped', 155]);
  expect(resume(...own)).toEqual(['done', 101]);
  writeFiles(cwd, { 'fx/my.mjs': PLUGIN['fx/my.mjs'].replaceAll('\n', '\r\n') });
  expect(resume(...own)).toEqual(['skipped', 101]);
  writeFiles(cwd, { 'fx/add.wgsl': shaderAdding(2) });
  expect(resume(...own)).toEqual(['done', 102]);
  writeFiles(cwd, { 'fx/effect.mjs': PLUGIN['fx/effect.mjs'].replace("'utf8')", "'utf8').replace('2.0', '3.0')") });
  expect(resume(...own)).toEqual(['done', 103]);
});

test("a batch's threads load a plugin too, and a program's own operations stay on its thread", () => {
  const cwd = folderWith({
    ...manyFiles(60, 2),
    'threads.mjs': `import { isMainThread } from 'node:worker_threads';
      const apply = (image) => (isMainThread ? image : image.invert());
      export default { name: 'my.own', summary: 'Inverts on any other thread.', apply };`,
    'batch.mjs': `import { createEngine } from ${built('node/index.js')};
      import { loadPlugins, runBatch } from ${built('batch/index.js')};
      import own from './threads.mjs';
      const run = async (operations, options) =>
        runBatch(await createEngine({ backend: 'cpu', operations }), 'in', { steps: [{ op: 'my.own' }], resume: true, ...options });
      await run(await loadPlugins('threads.mjs'), { output: 'loaded' });
      console.log(await run([own], { output: 'given' }).catch(({ message }) => message));
      for (const revision of ['1', '1', '2']) console.log((await run([own], { output: 'given', revision })).done);`,
    // It claims 16 cores, and holds each write until the second thread is ready.
    'cores.cjs': `require('node:os').availableParallelism = () => 16;
      const [fs, { link }] = [require('node:fs/promises'), require('node:fs/promises')];
      const ready = new Promise((go) => process.on('worker', (it) => it.on('message', (reply) => reply === 'ready' && go())));
      fs.link = (...args) => ready.then(() => link(...args));`,
  });
  const onManyCores = (...args) => runCommand(process.execPath, ['-r', './cores.cjs', ...args], { cwd });
  const inverted = (folder) =>
    Array.from({ length: 60 }, (_, i) => levelOf(cwd, folder, `${i % 3}/${i}.ppm`)).filter((level) => level > 60)
      .length;
  const command = onManyCores(
    CLI,
    'apply',
    'in',
    '--plugin',
    'threads.mjs',
    '--my.own',
    '-o',
    'out',
    '--backend',
    'cpu',
  );
  expect(command.status, command.stderr).toBe(0);
  expect(onManyCores('batch.mjs')).toMatchObject({
    stdout: expect.stringMatching(/needs a revision.*\n60\n0\n60\n$/),
    stderr: '',
  });
  expect([inverted('out') > 0, inverted('loaded') > 0, inverted('given')]).toEqual([true, true, 0]);
});

test('a worker does the jobs whose plugin it has, and says what it lacks for the others', async () => {
  const redis = await startRedis();
  const cwd = folderWith({ ...PLUGIN, 'in/a.ppm': 100, 'logo.ppm': 20 });
  const withWorker = async (flags, use) => {
    const worker = startKiln(['worker', '--queue', redis.url, '--root', '.', '--backend', 'cpu', ...flags], { cwd });
    await worker.until(/taking jobs/);
    await use(worker);
    await worker.kill('SIGTERM');
  };
  const apply = () =>
    startKiln(['apply', 'in', ...LOAD, '--my.stamp', 'logo.ppm', '-o', 'out', '--resume', '--queue', redis.url], {
      cwd,
    }).exited;
  const failing = (message) => ({ status: 1, stderr: expect.stringMatching(message) });

  await withWorker([], async () => expect(await apply()).toMatchObject(failing(/"my.stamp"; load it with --plugin/)));
  await withWorker(LOAD, async (worker) => {
    expect(await apply()).toMatchObject({ status: 0 });
    expect(levelOf(cwd, 'out/a.ppm')).toBe(60);

    const queue = redis.openQueue();
    const job = {
      version: 1,
      input: 'in/a.ppm',
      recipe: { version: 1, steps: [{ op: 'my.stamp', layer: 'it' }] },
      inputs: { it: 'logo.ppm' },
    };
    await queue.add('apply', { ...job, output: 'other.ppm' });
    await worker.until(/→ other.ppm/);
    const before = contentsOf(cwd, 'fx');
    await queue.add('apply', { ...job, output: 'fx/effect.mjs', format: 'ppm' });
    await worker.until(/fx\/effect.mjs is a part of a plugin/);
    expect(contentsOf(cwd, 'fx')).toEqual(before);

    writeFiles(cwd, { 'fx/my.mjs': PLUGIN['fx/my.mjs'].replace('0.5', '0.25') });
    expect(await apply()).toMatchObject(failing(/other code of my\.\w+ than this worker has; start the worker again/));
  });
  await withWorker(LOAD, async () => expect(await apply()).toMatchObject({ status: 0 }));
  expect(levelOf(cwd, 'out/a.ppm')).toBe(80);
});
