import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawPictures, isCurrent, PICTURE_FOLDER } from '../../scripts/lib/reference-pictures.mjs';
import { PAGE, pageText } from '../../scripts/lib/reference-text.mjs';
import { stepOf } from '../../src/cli/flags/step-flags.ts';
import { listOperations } from '../../src/node/index.ts';
import * as declarations from '../../src/operations/all.ts';
import { landscape } from '../../src/samples/landscape.ts';
import { engineFor } from '../support/engines.js';

const ADVICE = 'run "npm run docs"';
const operations = listOperations();

test('every operation declares an example', () => {
  expect(Object.entries(declarations).flatMap(([name, { example }]) => (example ? [] : name))).toEqual([]);
});

test('the page is current', () => {
  expect(readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n'), ADVICE).toBe(pageText(operations));
});

test('the page gives each operation a flag that means its example', () => {
  const sections = pageText(operations).split('\n### ');
  for (const operation of operations) {
    const section = sections.find((text) => text.startsWith(`${operation.name}\n`));
    const [, argument] = /, or `--[\w-]+ ?["']?(.*?)["']?`$/m.exec(section);
    expect(stepOf(operation, argument.replace(/\.(png|cube)/, ''))).toEqual({
      op: operation.name,
      ...operation.example,
    });
  }
});

test('its pictures are current, and one that is not is noticed', async () => {
  const kiln = await engineFor('cpu');
  const pictures = await drawPictures(kiln, operations, landscape);
  expect(readdirSync(PICTURE_FOLDER).sort(), ADVICE).toEqual([...pictures.keys()].sort());
  for (const [file, image] of pictures) {
    expect(await isCurrent(kiln, join(PICTURE_FOLDER, file), image), `${file}: ${ADVICE}`).toBe(true);
  }
  const brighter = pictures.get('sample.webp').brightness(1.03);
  expect(await isCurrent(kiln, join(PICTURE_FOLDER, 'sample.webp'), brighter)).toBe(false);
});
