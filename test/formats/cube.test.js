import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeCube } from '../../src/formats/cube.ts';
import { temporaryFolder } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { flat } from '../support/images.js';

const ROWS = '0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n';
/** It moves red to green, green to blue and blue to red. */
const ROTATION = `LUT_3D_SIZE 2\n${ROWS}`;

const decode = (source) => decodeCube(Buffer.from(source), 'look.cube');

async function through(source, color) {
  const kiln = await engineFor('cpu');
  const table = await kiln.openLut(typeof source === 'string' ? new Blob([source]) : source);
  return Array.from(
    (
      await kiln
        .fromPixels(flat(1, 1, [...color, 255]))
        .lut(table)
        .pixels()
    ).data.slice(0, 3),
  );
}

test("Resolve's video-range keywords put black at 64 and white at 940 of 1023", async () => {
  const [inVideo, outVideo] = ['IN', 'OUT'].map((side) => `LUT_${side}_VIDEO_RANGE\n`);
  expect(await through(inVideo + ROTATION, [0, 255, 100])).toEqual([102, 16, 234]);
  expect(await through(outVideo + ROTATION, [16, 234, 102])).toEqual([100, 0, 255]);
  expect(await through(`${inVideo}${outVideo}${ROTATION}`, [0, 255, 100])).toEqual([100, 0, 255]);
});

describe('as editors save it', () => {
  test.each(
    Object.entries({
      plain: ROTATION,
      'CRLF and a byte-order mark': `\uFEFF${ROTATION.replaceAll('\n', '\r\n')}`,
      'CR alone': ROTATION.replaceAll('\n', '\r'),
      'UTF-16': Buffer.from(`\uFEFF${ROTATION}`, 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\uFEFF${ROTATION}`, 'utf16le').swap16(),
      'a Latin-1 title': Buffer.from(`TITLE "Été #2: LUT_1D_SIZE 4"\n${ROTATION}`, 'latin1'),
      'comments and empty lines': `# made by hand\n\n${ROTATION.replaceAll('\n', ' # 1 2 3\n\n')}#end`,
      'tabs and indents': ROTATION.replaceAll(' ', ' \t').replaceAll('\n', '\t\n  '),
      'no last newline': ROTATION.trim(),
      'a DOS end mark': `${ROTATION}\x1a`,
      'lower case': ROTATION.toLowerCase(),
      'other spellings of numbers': ROTATION.replaceAll('0', '-.0').replaceAll('1', '+10.E-01'),
      'the usual domain': `DOMAIN_MIN 0.0 0.0 0.0\nLUT_3D_SIZE 2\nDOMAIN_MAX 1.0 1.0 1.0\n${ROWS}`,
    }),
  )('%s', async (_, source) => {
    expect(await through(source, [10, 100, 200])).toEqual([200, 10, 100]);
  });

  test('a domain scales each channel, and holds what lies outside it', async () => {
    const source = 'LUT_1D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 1 0.5\n0 0 0\n1 1 1';
    expect(await through(source, [100, 51, 200])).toEqual([50, 153, 255]);
  });

  test("a shaper's curves come before the cube", async () => {
    const source = `LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n2 1 0\n${ROWS}`;
    expect(await through(source, [10, 100, 200])).toEqual([0, 10, 50]);
  });
});

describe('a bad file', () => {
  test.each([
    [`${ROTATION}1 1 1`, 'expected 8 rows for LUT_3D_SIZE 2, got 9'],
    [`LUT_3D_SIZE 200\n${ROWS}`, 'expected 8000000 rows for LUT_3D_SIZE 200, got 8'],
    [`LUT_3D_SIZE 1e6\n${ROWS}`, 'LUT_3D_SIZE must be a whole number from 2 to 200, got 1000000'],
    ['LUT_1D_SIZE 1\n0 0 0', 'from 2 to 65536, got 1'],
    [`LUT_3D_SIZE 2\r\n\r\n0 0\r\n`, 'line 3: a row must have 3 numbers, got "0 0"'],
    ['LUT_1D_SIZE 2\n0 0 0\n0,5 0,5 0,5', 'write a point for decimals'],
    ['LUT_1D_SIZE 2\n0 0 0\nnan 1 1', 'line 3: a row must have 3 numbers'],
    ['LUT_1D_SIZE 2\n0 0 0\n1e999 1 1', 'line 3'],
    [`LUT_3D_SIZE 2\n${ROTATION}`, 'line 2: LUT_3D_SIZE is given twice'],
    [`LUT_4D_SIZE 2\n${ROTATION}`, 'line 1: expected a row, a comment, TITLE or one of'],
    [`DOMAIN_MAX 1 0 1\n${ROTATION}`, "the domain's end must be above its start"],
  ])('%j', (source, message) => expectKilnError(() => decode(source), 'damaged-file', 'look.cube', message));

  test('of another kind is named', async () => {
    const path = join(temporaryFolder(), 'look.3dl');
    writeFileSync(path, '0 64 128 1023\n0 0 0\n');
    const kiln = await engineFor('cpu');
    await expectKilnError(() => kiln.openLut(path), 'unsupported-format', path, 'expected a .cube file');
    await expectKilnError(() => kiln.openLut(new Blob([])), 'damaged-file', 'is empty: expected a .cube file');
  });

  test('gives a usable table or a KilnError, however it is changed', () => {
    const whole = `TITLE "x"\nLUT_1D_SIZE 2\nDOMAIN_MIN 0 0 0\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n${ROWS}`;
    const edit = fc.tuple(
      fc.nat(whole.length),
      fc.nat(3),
      fc.constantFrom('', '\n', ' ', '-', '9', '.', 'e9', '#', '\0'),
    );
    const holds = async (edits) => {
      const text = edits.reduce((it, [at, cut, put]) => it.slice(0, at) + put + it.slice(at + cut), whole);
      let table;
      try {
        table = decode(text);
      } catch (error) {
        return error.name === 'KilnError';
      }
      const isWhole = (part, axes) =>
        !part || (part.rows.length === 3 * part.size ** axes && part.rows.every(Number.isFinite));
      return isWhole(table.curves, 1) && isWhole(table.cube, 3);
    };
    return checkProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), holds, 2000);
  });
});
