import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadPreset } from '../../src/batch/preset.ts';
import { weigh } from '../../src/batch/workload.ts';
import { progressBar } from '../../src/cli/reports/batch-report.ts';
import { arrange } from '../../src/runtime/estimate.ts';
import { runKiln } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { filesIn, flatCube, folderWith, grayFile, levelOf, writeFiles } from '../support/folders.js';
import { flat } from '../support/images.js';

const kiln = await engineFor('cpu');
const recipeOf = (...steps) => JSON.stringify({ version: 1, steps });

/** `apply` runs a command line in a folder that has `in.ppm`, a grey of 100, and these files. */
function workplace(files) {
  const cwd = folderWith({ 'in.ppm': grayFile(100, 8, 4), ...files });
  return { cwd, apply: (line, options) => runKiln(['apply', ...line.split(' ')], { cwd, ...options }) };
}

describe('one file', () => {
  test.each(['auto', 'gpu'])('flags and recipes run in the order written (%s)', (backend) => {
    const { cwd, apply } = workplace({ 'look.json': recipeOf({ op: 'invert' }, { op: 'resize', width: 4 }) });
    const run = apply(
      `in.ppm --brightness 2 --recipe look.json --brightness 3 -o new/folders/out.ppm --backend ${backend}`,
    );
    expect(run).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(readFileSync(join(cwd, 'new/folders/out.ppm'))).toEqual(grayFile(3 * (255 - 2 * 100), 4, 2));
    expect(filesIn(cwd, 'new')).toEqual(['folders/out.ppm']);
  });

  test("steps under a mask are JSON, whose inputs are files, or a recipe, whose inputs are --input's", () => {
    const inner = { op: 'combine', image: 'in.ppm', mode: 'add' };
    const { cwd, apply } = workplace({ 'look.json': recipeOf(inner), 'ten.ppm': grayFile(10, 8, 4) });
    expect(apply(`in.ppm --under-mask ${JSON.stringify([inner])},luma=0,1 -o a.ppm`).stderr).toBe('');
    expect(readFileSync(join(cwd, 'a.ppm'))).toEqual(grayFile(200, 8, 4));
    expect(apply('in.ppm --under-mask look.json,luma=0,1 -o b.ppm').stderr).toMatch(
      'look.json names the input "in.ppm"',
    );
    expect(apply('in.ppm --under-mask look.json,luma=0,1 --input in.ppm=ten.ppm -o b.ppm').stderr).toBe('');
    expect(readFileSync(join(cwd, 'b.ppm'))).toEqual(grayFile(110, 8, 4));
  });

  test('a PNG or JPEG that is decoded ahead keeps to the limits, and a damaged one is named', async () => {
    const png = await kiln.fromPixels(flat(8, 4, [100, 100, 100, 255])).encode('png');
    const { cwd, apply } = workplace({ 'in.png': png, 'cut.png': png.subarray(0, -20) });
    expect(apply('in.png --invert -o out.ppm')).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(join(cwd, 'out.ppm'))).toEqual(grayFile(155, 8, 4));
    expect(apply('in.png -o big.ppm --max-pixels 31').stderr).toMatch('in.png: 8×4 is over the limit');
    expect(apply('cut.png -o cut.ppm')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/cut.png is damaged/),
    });
    expect(apply('none.png -o none.ppm').stderr).toMatch('cannot read none.png');
  });

  test('stdin goes to stdout, as PNG or as the format says', async () => {
    const { apply } = workplace();
    const { bytes } = apply('- --invert -o -', { input: grayFile(55) });
    expect(bytes.subarray(1, 4).toString()).toBe('PNG');
    expect(apply('- -o - --format PPM', { input: bytes }).bytes).toEqual(grayFile(200));
  });

  test('an animation stays one on stdout', async () => {
    const frames = [0, 255].map((level) => kiln.fromPixels(flat(2, 2, [level, level, level, 255])));
    const { bytes, stderr } = workplace().apply('- --invert -o -', {
      input: await kiln.fromFrames(frames).encode('gif'),
    });
    expect([stderr, (await kiln.openAnimation(bytes)).frameCount]).toEqual(['', 2]);
  });

  test('a file is replaced only with --overwrite, and may be the input', () => {
    const { cwd, apply } = workplace();
    const stderr = 'kiln: in.ppm exists already; add --overwrite to replace it\n';
    expect(apply('in.ppm --invert -o in.ppm')).toMatchObject({ status: 1, stderr });
    expect(levelOf(cwd, 'in.ppm')).toBe(100);
    expect(apply('in.ppm --invert -o in.ppm --overwrite').status).toBe(0);
    expect(levelOf(cwd, 'in.ppm')).toBe(155);
  });

  test('the inspection flags show the work, and leave stdout to the picture', async () => {
    const { cwd, apply } = workplace();
    const flags = '--profile --explain --trace trace.json --dump passes';
    const { bytes, stderr } = apply(`in.ppm --invert --box-blur 1 ${flags} -o - --format ppm`);
    expect(bytes).toEqual(grayFile(155, 8, 4));
    expect(stderr).toMatch(/invert.*box.*\ncpu: WebAssembly.*\ntotal +[\d.]+ ms/is);
    const { traceEvents } = JSON.parse(readFileSync(join(cwd, 'trace.json')));
    expect(traceEvents).toContainEqual(expect.objectContaining({ name: expect.stringContaining('invert') }));
    const [first] = filesIn(cwd, 'passes');
    expect(first).toBe('001-invert.png');
    expect(await (await kiln.open(join(cwd, 'passes', first))).pixels()).toEqual(flat(8, 4, [155, 155, 155, 255]));
  });
});

test.each([
  ['missing.png -o out.png', 1, 'cannot read missing.png: no such file'],
  ['look.json -o out.png', 1, 'look.json is not an image'],
  ['- -o out.png', 1, 'stdin is empty'],
  ['in.ppm -o in.ppm/out.png', 1, 'cannot write in.ppm/out.png: a part of the path is a file'],
  ['in.ppm --max-pixels 31 -o out.png', 1, 'over the limit of 31 pixels'],
  ['in.ppm --invert', 2, "required option '-o"],
  ['in.ppm --gausian-blur 3 -o out.png', 2, 'did you mean --gaussian-blur?'],
  ['in.ppm --gaussian-blur sigm=3 -o out.png', 2, 'did you mean sigma?'],
  ['in.ppm --recipe look.json -o out.png', 2, 'look.json: step 2: unknown operation "sepya"; did you mean sepia?'],
  ['in.ppm -o out.txt', 2, 'expected an extension of png'],
  ['in.ppm --quality high -o out.jpg', 2, 'quality must be a whole number from 1 to 100, got "high"'],
  ['. --saturate lots -o out', 2, 'saturate: amount must be'],
  ['in.ppm other.ppm -o out.png', 2, 'in.ppm and other.ppm would both be written to out.png'],
  ['in.ppm other.ppm -o -', 2, 'cannot be part of a batch'],
  ['. --memory-budget lots -o out', 2, 'memoryBudget must be'],
])('"%s" exits with %i and one line, and writes nothing', (line, status, message) => {
  const { cwd, apply } = workplace({ 'other.ppm': 1, 'look.json': recipeOf({ op: 'invert' }, { op: 'sepya' }) });
  const run = apply(line);
  expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^kiln: .*\n$/) });
  expect(run.stderr).toContain(message);
  expect(filesIn(cwd)).toHaveLength(3);
});

describe('a batch', () => {
  const PHOTOS = { 'p/a.ppm': 1, 'p/b\x1b[0m.ppm': 'words', 'p/notes.txt': 'words' };

  test('is planned, reported in lines or in JSON, and exits with 1 for a bad file', () => {
    const { cwd, apply } = workplace(PHOTOS);
    expect(apply('p -o out/{name}.pgm --dry-run')).toMatchObject({
      status: 0,
      stdout: 'p/a.ppm → out/a.pgm\np/b\\x1b[0m.ppm → out/b\\x1b[0m.pgm\n',
      stderr: 'kiln: 2 to do, 1 other file ignored\n',
    });
    expect(filesIn(cwd)).toHaveLength(4);

    const { status, stderr } = apply('p -o out/{name}.pgm --concurrency 1 --memory-budget 1.5G');
    expect([status, ...stderr.split('\n')]).toEqual([
      1,
      'kiln: 1/2 p/a.ppm → out/a.pgm',
      'kiln: 2/2 p/b\\x1b[0m.ppm failed',
      expect.stringContaining('kiln: p/b\\x1b[0m.ppm is not an image'),
      expect.stringMatching(/^kiln: 1 done, 1 failed, 1 other file ignored in [\d.]+ s$/),
      '',
    ]);

    const json = apply('p/*.ppm -o out/{name}.pgm --resume --json');
    const failure = { input: 'p/b\x1b[0m.ppm', error: { code: 'unsupported-format' } };
    expect(json).toMatchObject({ status: 1, stderr: '' });
    expect(
      json.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { type: 'file', status: 'skipped', input: 'p/a.ppm', output: 'out/a.pgm', finished: 1, total: 2 },
      { type: 'file', status: 'failed', ...failure },
      { type: 'summary', total: 2, done: 0, skipped: 1, failed: [failure], stopped: false },
    ]);
  });

  test('runs a shader, and does it again when the shader or a table has changed', () => {
    const shader = (gain) =>
      `fn pixel(color: vec4f, position: vec2i) -> vec4f { return vec4f(${gain} * color.rgb, 1); }`;
    const { cwd, apply } = workplace({ 'fx.wgsl': shader(2), 'look.cube': flatCube(51) });
    const line = 'in.ppm --lut look.cube --shader fx.wgsl -o out/ --resume --backend gpu';
    expect([apply(line).status, levelOf(cwd, 'out/in.ppm')]).toEqual([0, 102]);
    expect(apply(line).stderr).toContain('1 done already');
    for (const change of [{ 'fx.wgsl': shader(3) }, { 'fx.wgsl': shader(2), 'look.cube': flatCube(0) }]) {
      writeFiles(cwd, change);
      expect(apply(`${line} --dry-run`).stderr).toContain('1 to do');
    }
  });

  test("shows a terminal the rate and the time left, which skipped files don't flatter", () => {
    const lines = [];
    let now = 0;
    const draw = progressBar({ columns: 100, write: (line) => lines.push(line) }, () => now);
    draw({ status: 'skipped', finished: 500, total: 1000 });
    draw({ status: 'failed', finished: 501, total: 1000 });
    now = 250;
    draw({ status: 'done', finished: 502, total: 1000 });
    const bar = `\r\x1b[K${'█'.repeat(12)}${'░'.repeat(12)}`;
    expect(lines).toEqual([`${bar} 500/1000`, `${bar} 502/1000, 4 files/s, 2 min 5 s left, 1 failed`]);
  });
});

const stepsOf = (...steps) => ({ steps, inputs: {} });
const HEAVY = stepsOf({ op: 'bilateral', radius: 20 });

test.each([
  ['a blur of one photo', stepsOf({ op: 'gaussianBlur', sigma: 3 }), 12e6, 1, 'cpu'],
  ['a step that costs less than its transfers', stepsOf(), 12e6, 1000, 'cpu'],
  ['a heavy step on a photo', HEAVY, 12e6, 1, 'auto'],
  ['a heavy step on an icon', HEAVY, 1e4, 1, 'cpu'],
  ['a heavy step on many icons', HEAVY, 1e4, 5000, 'auto'],
  ['a light shader', { name: '--shader', transform: (image) => image }, 1e4, 1, 'cpu'],
])('for %s, auto looks for a GPU only if it pays', async (_, instruction, pixels, count, wanted) => {
  const side = Math.round(Math.sqrt(pixels));
  const file = { bytes: Buffer.from(`P6 ${side} ${side} 255\n`), name: 'photo' };
  const load = await weigh(await loadPreset(kiln, 'test', [instruction], {}), [{ file, count }]);
  expect(['auto', 'gpu', 'cpu'].map((backend) => arrange(load, { backend, cores: 4 }).backend)).toEqual([
    wanted,
    'gpu',
    'cpu',
  ]);
});
