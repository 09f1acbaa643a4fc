import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runScript } from '../../support/cli.js';
import { withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { filesIn, folderWith } from '../../support/folders.js';
import { kiln, withWarnings } from '../files/support.js';
import { FONT_PATH, MONO, testText } from './text-suite.js';

async function render(text, options) {
  const { result, warnings } = await withWarnings(async (kiln) => (await kiln.fromText(text, options)).pixels());
  return { ...result, warnings };
}

testText(render);

test('any string is drawn, in whole lines of the width that was asked for', () =>
  checkProperty(
    fc.string({ unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.string({ unit: 'binary-ascii' })) }),
    async (text) => {
      const { width, height } = await render(text, { ...MONO, width: 150 });
      expect([width, height % 52]).toEqual([150, 10]);
    },
  ));

test.each([
  [5, {}, 'the text must be a string, got 5'],
  ['a'.repeat(10_001), {}, "the text's length must be at most 10000, got 10001"],
  ['a', { font: 'a\0b' }, 'font must be'],
  ['a', { font: 'a,,b' }, 'font must be'],
  ['a', { fontFile: 5 }, 'fontFile'],
  ['a', { width: 8 }, 'width must be more than twice the padding of 4, got 8'],
  ['a', { colour: 'red' }, 'did you mean color?'],
])('bad input %# is refused', (text, options, message) =>
  expectKilnError(() => kiln.fromText(text, options), 'invalid-parameter', message),
);

test('text that is too large is refused', async () => {
  for (const text of ['W'.repeat(10_000), '\u200b'.repeat(1000) + 'W'.repeat(1000)])
    await expectKilnError(() => kiln.fromText(text, { size: 100 }), 'too-large', 'give a width');
  await withEngine({ backend: 'cpu', maxPixels: 10_000 }, (small) =>
    expectKilnError(() => small.fromText('many\n'.repeat(2000)), 'too-large', 'maxPixels'),
  );
});

test('a signal stops it', async () => {
  const controller = new AbortController();
  const drawing = kiln.fromText('word '.repeat(2000), { width: 100, signal: controller.signal });
  controller.abort();
  await expectKilnError(() => drawing, 'aborted');
});

test('a file that is no font is named', async () => {
  const folder = folderWith({ 'a.ttf': 'text', 'b.woff2': 'wOF2', 'c.ttf': readFileSync(FONT_PATH).subarray(0, 9000) });
  const using = (name) => () => kiln.fromText('a', { fontFile: join(folder, name) });
  await expectKilnError(using('a.ttf'), 'unsupported-format', 'a.ttf is not a font');
  await expectKilnError(using('b.woff2'), 'unsupported-format', 'b.woff2 is WOFF');
  await expectKilnError(using('c.ttf'), 'damaged-file', 'c.ttf is damaged or cut off');
  await expectKilnError(using('d.ttf'), 'file-not-found', 'd.ttf');
});

test('a machine with no font says so, draws with a file, and is left with no copy of it', () => {
  const folder = folderWith({ 'fonts.conf': '<fontconfig><cachedir prefix="relative">.</cachedir></fontconfig>' });
  const { stdout } = runScript(
    `const kiln = await createEngine({ backend: 'cpu' });
    console.log(await kiln.fromText('Hello').catch((error) => error.message));
    console.log((await kiln.fromText('Hello', { size: 40, fontFile: ${JSON.stringify(FONT_PATH)} })).width);`,
    { env: { ...process.env, FONTCONFIG_FILE: join(folder, 'fonts.conf'), TMPDIR: folder } },
  );
  expect(stdout).toMatch(/^fromText: this machine has no font; install one.*\n13[01]\n$/);
  expect(filesIn(folder).filter((name) => name.endsWith('.ttf'))).toEqual([]);
});
