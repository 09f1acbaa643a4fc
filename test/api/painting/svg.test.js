import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { withEngine } from '../../support/engines.js';
import { expectKilnError } from '../../support/expectations.js';
import { folderWith } from '../../support/folders.js';
import { kiln } from '../files/support.js';
import { bait, expectNoBait, PLAIN, svgOf, testSvg } from './svg-suite.js';

const pixelsOf = async (source, options) => (await kiln.open(source, options)).pixels();

testSvg(pixelsOf);

test('from a path, it reaches nothing beside it or in the working folder', async () => {
  const { folder, requests, documents } = await bait();
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  for (const document of documents) {
    for (const [name, content] of Object.entries({ 'a.svg': document, 'a.svgz': gzipSync(document) })) {
      writeFileSync(name, content);
      await expectNoBait(pixelsOf(join(folder, name), { svg: true }));
    }
  }
  expect(requests).toEqual([]);
});

test('a gzipped file is known by its name, and its content counts against maxFileBytes', async () => {
  const path = join(folderWith({ 'a.svgz': gzipSync(PLAIN + ' '.repeat(50_000)) }), 'a.svgz');
  await expectKilnError(() => kiln.open(path), 'unsupported-format', 'a.svgz is SVG', '--svg');
  await withEngine({ backend: 'cpu', maxFileBytes: 10_000 }, (small) =>
    expectKilnError(() => small.open(path, { svg: true }), 'too-large', 'maxFileBytes'),
  );
});

test('entities that multiply are refused', () => {
  const entities = Array.from({ length: 10 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`).join('');
  const document = `<!DOCTYPE svg [<!ENTITY e0 "ha">${entities}]>${svgOf('', '<text>&e10;</text>')}`;
  return expectKilnError(() => kiln.open(Buffer.from(document), { svg: true }), 'damaged-file');
});
