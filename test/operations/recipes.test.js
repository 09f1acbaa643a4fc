import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listInputs, parseRecipe } from '../../src/node/index.ts';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { cubeText, sampledCube } from '../support/cube.js';
import { engineFor, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { flat } from '../support/images.js';

const kiln = await engineFor('cpu');
const solid = (color) => kiln.fromPixels(flat(1, 1, color));
const NEGATIVE = cubeText(sampledCube(2, (color) => color.map((c) => 1 - c)));

const RECIPE = { version: 1, steps: [{ op: 'gamma', gamma: 2 }] };
const TEXT = JSON.stringify(RECIPE, null, 2);
const WITH_INPUTS = {
  version: 1,
  steps: [
    { op: 'composite', image: 'logo', mode: 'lighten' },
    { op: 'lut', table: 'look' },
    { op: 'composite', image: 'logo', opacity: 0 },
  ],
};

describe('a recipe as people save it', () => {
  test.each(
    Object.entries({
      'a byte-order mark in text': `\uFEFF${TEXT}`,
      'a byte-order mark in bytes': Buffer.from(`\uFEFF${TEXT}`),
      CRLF: TEXT.replaceAll('\n', '\r\n'),
      'UTF-16': Buffer.from(`\uFEFF${TEXT}`, 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16(),
      'trailing commas': '{ "version": 1, "steps": [{ "op": "gamma", "gamma": 2, }, ], }',
      comments: `// a look\n${TEXT} /* for prints */`,
    }),
  )('%s', (_, source) => expect(parseRecipe(source)).toStrictEqual(RECIPE));

  test.each([
    ['', 'line 1, column 1: expected a value, got the end of the text'],
    [TEXT.replace('1,', '1'), 'line 3, column 3: expected a comma'],
    [TEXT.replace('"op"', '“op”'), /line 5, column 7: .* straight double quotes/],
    [TEXT.replace('2\n', '2, "gamma": 3\n'), 'line 6, column 19: "gamma" is given twice'],
    [TEXT.slice(0, -1), 'line 9, column 1: expected }'],
    [TEXT.replace('steps', 'Steps'), 'no key "Steps"; did you mean steps?'],
    [TEXT.replace('"op"', '"OP"'), /step 1: .* write "OP" as "op"/],
    [TEXT.replace('1,', '2,'), 'it needs a newer Kiln'],
    ['['.repeat(100_000), 'nested too deeply'],
  ])('names the cause and the place of mistake %#', (text, message) =>
    expectKilnError(() => solid([0, 0, 0, 255]).apply(parseRecipe(text)), 'invalid-recipe', message),
  );

  test("a parameter's name in another case is named, with its step", () =>
    expectKilnError(
      () => solid([0, 0, 0, 255]).apply([{ op: 'invert' }, { op: 'clahe', tilesx: 2 }]),
      'invalid-parameter',
      'step 2: clahe: unknown parameter "tilesx"; did you mean tilesX?',
    ));

  test('any JSON is read as JSON.parse reads it', () =>
    checkProperty(
      fc.json({ maxDepth: 4 }),
      async (json) => {
        expect(parseRecipe(`{"version":1,"steps":[${json}]}`).steps).toEqual([JSON.parse(json)]);
      },
      200,
    ));

  test('the number of steps has a limit, which an option moves', () =>
    withEngine({ backend: 'cpu', maxSteps: 1 }, (strict) => {
      const image = strict.fromPixels(flat(1, 1, [0, 0, 0, 255]));
      return expectKilnError(() => image.apply([{ op: 'invert' }, { op: 'invert' }]), 'too-large', 'maxSteps');
    }));

  test('steps as data are held to maxPixels', () =>
    expectKilnError(
      () => solid([0, 0, 0, 255]).apply([{ op: 'resize', width: 20_000, height: 20_000 }]),
      'too-large',
      'step 1',
    ));
});

describe('inputs', () => {
  test('are listed once each, with their kinds', () => {
    expect(listInputs(WITH_INPUTS)).toEqual([
      { name: 'logo', kind: 'image' },
      { name: 'look', kind: 'lut' },
    ]);
  });

  test('are supplied by name', async () => {
    const inputs = { logo: solid([0, 200, 0, 255]), look: await kiln.openLut(Buffer.from(NEGATIVE)) };
    const { data } = await solid([10, 20, 30, 255]).apply(WITH_INPUTS, { inputs }).pixels();
    expect(Array.from(data)).toEqual([245, 55, 225, 255]);
  });

  test('that are missing, or of the wrong kind, are named', async () => {
    const image = solid([0, 0, 0, 255]);
    const refused = (action, ...parts) => expectKilnError(action, 'invalid-parameter', ...parts);
    await refused(() => image.apply(WITH_INPUTS, { inputs: { Logo: image } }), 'step 1', 'did you mean Logo?');
    await refused(() => image.apply([{ op: 'mask', image: 'toString' }]), '"toString", which is missing');
    await refused(() => image.apply(WITH_INPUTS, { inputs: { logo: image, look: image } }), 'step 2: lut: table must');
    await refused(() => image.composite('logo.png'), 'image must be an image from open()');
    await refused(() => image.mask(kiln.fromPixels(flat(2, 1, [0, 0, 0, 0]))), 'must be 1×1', 'got 2×1');
  });

  test('of another engine are refused', () =>
    withEngine({ backend: 'cpu' }, async (other) => {
      const [image, logo] = [solid([0, 0, 0, 255]), other.fromPixels(flat(1, 1, [0, 0, 0, 255]))];
      for (const action of [() => image.mask(logo), () => image.apply(WITH_INPUTS, { inputs: { logo } })]) {
        await expectKilnError(action, 'invalid-parameter', 'image belongs to another engine');
      }
    }));

  test('on the command line are files, but never because a recipe says so', async () => {
    const cwd = temporaryFolder();
    await solid([10, 20, 30, 255]).save(join(cwd, 'in.png'));
    await solid([0, 200, 0, 255]).save(join(cwd, 'logo'), { format: 'png' });
    writeFileSync(join(cwd, 'my look.cube'), NEGATIVE);
    writeFileSync(join(cwd, 'look.json'), Buffer.from(`\uFEFF${JSON.stringify(WITH_INPUTS)}`, 'utf16le'));
    const run = (...args) => runKiln(['apply', 'in.png', '--backend', 'cpu', '-o', 'out.ppm', ...args], { cwd });

    const refused = run('--recipe', 'look.json');
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--input "logo=FILE"') });

    const recipe = ['--recipe', 'look.json', '--input', 'logo=logo', '--input', 'look=my look.cube'];
    const flags = ['--lut', 'my look.cube', '--composite', 'logo,mode=difference'];
    expect(run(...recipe, ...flags)).toMatchObject({ status: 0, stderr: '' });
    expect(Array.from(readFileSync(join(cwd, 'out.ppm')).subarray(-3))).toEqual([10, 0, 30]);
  });
});
