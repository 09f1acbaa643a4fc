// Files of version 1 must open for ever. The fixtures are never to be edited: a new version gets a folder of its own.
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRecipe } from '../../src/node/index.ts';
import { JobRunner, SharedFolder } from '../../src/queue/index.ts';
import { parseJob } from '../../src/queue/job.ts';
import { folderWith, grayFile, levelOf } from '../support/folders.js';
import { kiln, runIn } from './support.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/version-1/${name}`, import.meta.url));
/** Halfway from 101 to the table's 51, inverted. */
const RESULT = 255 - 76;

test('a recipe and a journal of version 1 resume a batch', async () => {
  const folder = folderWith({
    ...{ 'in/a.ppm': 101, 'in/b.ppm': 101, 'out/a.ppm': 9, 'out/b.ppm': 9 },
    ...{ 'look.cube': fixture('look.cube'), 'out/.kiln-journal': fixture('journal.jsonl') },
  });
  for (const name of ['a.ppm', 'b.ppm']) utimesSync(join(folder, 'in', name), 1_700_000_000, 1_700_000_000);
  const steps = parseRecipe(fixture('recipe.json'));
  const inputs = { look: join(folder, 'look.cube') };
  const { reports } = await runIn(folder, 'in', { steps, inputs, quality: 80, resume: true });
  expect(reports).toEqual(['done in/b.ppm out/b.ppm', 'skipped in/a.ppm out/a.ppm']);
  expect(readFileSync(join(folder, 'out/b.ppm'))).toEqual(grayFile(RESULT, 4, 2));
});

test('a job of version 1 runs, and gives the same when it runs twice', async () => {
  const folder = folderWith({ 'in/a.ppm': 101, 'look.cube': fixture('look.cube') });
  const runner = new JobRunner(kiln, new SharedFolder(folder), { memoryBudget: 2 ** 30 });
  for (const isRepeat of [false, true]) {
    expect(await runner.run(parseJob(JSON.parse(fixture('job.json'))), isRepeat)).toMatchObject({ size: 17 });
    expect(levelOf(folder, 'out/a.ppm')).toBe(RESULT);
  }
});
