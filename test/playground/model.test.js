import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createEngine, parseRecipe } from 'kiln-gpu';
import { afterAll, expect, test } from 'vitest';
import { sliderRange } from '../../playground/src/edit/ranges.ts';
import { commandOf, recipeOf, typeScriptOf } from '../../playground/src/export/code.ts';
import { History } from '../../playground/src/model/history.ts';
import { openRecipe, openTable } from '../../playground/src/model/opening.ts';
import { inputKeysOf, OPERATIONS } from '../../playground/src/model/steps.ts';
import { Workspace } from '../../playground/src/model/workspace.ts';
import { Framing } from '../../playground/src/view/framing.ts';
import { stepOf } from '../../src/cli/flags/step-flags.ts';
import { fromPixels, mapColors } from '../reference/image.js';
import { temporaryFolder } from '../support/cli.js';
import { checkProperty, expectPixels } from '../support/expectations.js';
import { noise } from '../support/images.js';
import { NEGATIVE } from './fixtures.js';
import { decoded, pngOf, recipeText, runExported, runShell } from './support.js';

const kiln = await createEngine({ backend: 'cpu' });
afterAll(() => kiln.dispose());

const PICTURE = noise(160, 120);
const WITHOUT_FILES = [...OPERATIONS.keys()].filter((op) => inputKeysOf({ op }).length === 0);

function workspaceWith(...ops) {
  const workspace = new Workspace(kiln, []);
  workspace.source = { name: 'in.png', image: kiln.fromPixels(PICTURE) };
  for (const op of ops) workspace.add(op);
  return workspace;
}

test('every operation can be added, and each of its sliders can be moved', () => {
  for (const op of WITHOUT_FILES) {
    for (const [key, { kind, choices }] of Object.entries(OPERATIONS.get(op).parameters)) {
      const workspace = workspaceWith(op);
      const [{ step, problem, inputSize }] = workspace.steps;
      expect(problem).toBeUndefined();
      if (choices || (kind !== 'number' && kind !== 'integer')) continue;
      const [least, most] = sliderRange(op, key, inputSize);
      expect(most - least, `${op} ${key}`).toBeGreaterThan(0);
      const widest = { smoothMs: 2000, maxArea: inputSize.width * inputSize.height }[key] ?? 360;
      expect(most - least, `${op} ${key}`).toBeLessThanOrEqual(widest);
      const value = (kind === 'integer' ? Math.ceil : Number)(least + (most - least) / 10);
      expect(workspace.setValues(step.id, { [key]: value })).toBeUndefined();
      expect(workspace.recipeSteps[0][key]).toBe(value);
    }
  }
});

test('refuses a value that breaks a step, and passes over a step that a new picture cannot take', () => {
  const workspace = workspaceWith('crop', 'invert');
  const before = workspace.recipeSteps;
  expect(workspace.setValues(workspace.steps[0].step.id, { x: 150 })).toMatch(/^crop: /);
  expect(workspace.recipeSteps).toEqual(before);

  const { source } = workspace;
  workspace.source = { name: 'small.png', image: kiln.fromPixels(noise(8, 8)) };
  expect(workspace.steps.map(({ problem }) => problem)).toEqual([expect.stringMatching(/^crop: /), undefined]);
  expect(workspace.recipeSteps).toEqual([{ op: 'invert' }]);
  workspace.source = source;
  expect(workspace.recipeSteps).toEqual(before);
});

test.each([
  [{ op: 'lut', table: 'film', amount: 7 }, 'lut: amount must be'],
  [{ op: 'lut', table: 5 }, 'lut: table must be'],
  [{ op: 'mix', image: 'other', mask: 'cover', amont: 1 }, 'unknown parameter "amont"'],
  [{ op: 'crop', width: 9000, height: 9000, z: 0 }, 'unknown parameter "z"'],
  [{ op: 'resize', width: 10, scale: 2 }, 'got both'],
  [{ op: 'underMask', luma: [0, 1], steps: [{ op: 'lut', table: 'film', amout: 1 }] }, 'unknown parameter "amout"'],
  [{ op: 'underMask', image: 'cover', steps: [null] }, 'null'],
  [
    { op: 'underMask', image: 'cover', steps: [{ op: 'crop', width: 9, height: 9 }, { op: 'gamma' }] },
    'gamma is missing',
  ],
])('refuses a recipe for a mistake in %j, whatever files are missing', async (step, message) => {
  const workspace = workspaceWith('invert');
  const file = new File([recipeText([{ op: 'mask', image: 'absent' }, step])], 'look.json');
  await expect(openRecipe(workspace, file)).rejects.toThrow(new RegExp(`^look.json: step 2: .*${message}`));
  expect(workspace.recipeSteps).toEqual([{ op: 'invert' }]);
});

test('a held step waits for its file, and mistaken values are refused meanwhile', async () => {
  const workspace = workspaceWith();
  const masked = (lut) => ({ op: 'underMask', luma: [0, 1], steps: [{ op: 'lut', ...lut }] });
  await openRecipe(workspace, new File([recipeText([masked({ table: 'luts/film' })])], 'look.json'));
  const [{ step, problem }] = workspace.steps;
  expect(problem).toBe("choose a file for its lut step's table");
  expect(workspace.setValues(step.id, { steps: masked({ amount: 7 }).steps })).toContain('amount must be');
  await openTable(workspace, new File([NEGATIVE], 'film.cube'));
  expect(workspace.recipeSteps).toEqual([masked({ table: 'film.cube' })]);
});

test('one gesture is one undo, and a change drops what could be redone', () => {
  const history = new History('first');
  for (const at of [0, 500, 1000]) history.record(`drag at ${at}`, 'slider', at);
  history.record('later drag', 'slider', 5000);
  history.undo();
  expect(history.present).toBe('drag at 1000');
  history.undo();
  history.undo();
  expect([history.present, history.canUndo]).toEqual(['first', false]);
  history.redo();
  history.record('other', 'slider', 5001);
  expect(history.canRedo).toBe(false);
  history.undo();
  expect(history.present).toBe('drag at 1000');
});

test('a gesture is one undo however long its pauses, and joins neither neighbour', () => {
  const history = new History('first');
  history.record('key', 'x', 0);
  history.beginGesture();
  history.record('drag', 'x', 1);
  history.record('drag after a pause', 'y', 60_000);
  history.endGesture();
  history.record('key again', 'y', 60_001);
  const undone = [1, 2, 3].map(() => history.undo() ?? history.present);
  expect(undone).toEqual(['drag after a pause', 'key', 'first']);
});

test('zooming keeps the point under the pointer in place', () => {
  const [picture, view] = [
    { width: 3000, height: 2000 },
    { width: 600, height: 500 },
  ];
  const pointer = fc.tuple(fc.integer({ min: 0, max: 600 }), fc.integer({ min: 0, max: 500 }));
  return checkProperty(fc.tuple(pointer, fc.integer({ min: 2, max: 64 })), async ([[x, y], scale]) => {
    const framing = new Framing();
    framing.zoomTo(1, picture, view);
    framing.pan(100, -50, picture, view);
    framing.zoomTo(scale, picture, view, [x, y]);
    const { left, top } = framing.layOut(picture, view);
    expect((x - left) / scale).toBeCloseTo(1100 + x, 6);
    expect((y - top) / scale).toBeCloseTo(800 + y, 6);
  });
});

test("every operation's exported recipe and flag read back as the same step", async () => {
  const steps = WITHOUT_FILES.flatMap((op) => workspaceWith(op).recipeSteps);
  steps.push({ op: 'flatten', background: 'rgb(1, 2, 3)' }, { op: 'lut', table: 'a=b "c".cube' });
  const job = { input: 'in.png', output: 'out.png', steps };
  expect(parseRecipe(recipeOf(job))).toEqual({ version: 1, steps });

  const words = (await runShell(`printf '%s\\n' "$@"`, commandOf(job))).split('\n');
  const flags = words.slice(2, -3).join('\n').split(/^--/m).slice(1);
  expect(flags.map((flag, i) => stepOf(OPERATIONS.get(steps[i].op), flag.split('\n')[1] ?? ''))).toEqual(steps);
});

test('the exported command and TypeScript run, whatever the files are called', async () => {
  const cwd = temporaryFolder();
  const [input, table] = ['-it\'s "$HOME" `pwd` {a}.png', "a 'look' $1.cube"];
  writeFileSync(join(cwd, input), await pngOf(PICTURE));
  writeFileSync(join(cwd, table), NEGATIVE);
  const steps = [
    { op: 'lut', table },
    { op: 'brightness', amount: 0.5 },
  ];
  const expected = mapColors(fromPixels(PICTURE), (color) => color.map((value) => (1 - value) / 2));

  const output = "-it's out.png";
  const job = { input, output, steps };
  const files = await runExported({ command: commandOf(job), code: typeScriptOf(job) }, cwd, output);
  for (const file of Object.values(files)) expectPixels(await decoded(file), expected);
});
