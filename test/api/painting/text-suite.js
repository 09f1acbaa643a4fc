// What text must do on each platform. Sizes come from the font's own tables.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inkOf, pixelAt } from '../../support/ink.js';
import { expectNear } from '../files/support.js';

const font = 'DejaVu Sans Mono';
export const FONT_PATH = String(execFileSync('fc-match', ['--format=%{file}', font]));

/** At this size a line is 52 pixels high, with its baseline at 40, and the padding is 5. */
export const MONO = { font, size: 40 };
const ADVANCE = (40 * 1233) / 2048;
const CAPITAL = (40 * 1493) / 2048;

const lettersIn = ({ width }) => Math.round((width - 10) / ADVANCE);
const lineCount = ({ height }) => (height - 10) / 52;
const inkOfLine = (pixels, line) => inkOf(pixels, 5 + 52 * line, 5 + 52 * (line + 1));

/** `render(text, options)` gives pixels with their `warnings`. */
export function testText(render) {
  test('the size is in pixels, and the baseline stays put whatever the letters', async () => {
    const pixels = await render('HHHH', MONO);
    const { left, top, right, bottom } = inkOf(pixels);
    expect([pixels.height, bottom, pixels.warnings]).toEqual([62, 45, []]);
    expectNear([pixels.width, bottom - top, left], [10 + 4 * ADVANCE, CAPITAL, pixels.width - right], 1.5);
    for (const text of ['xz', 'xÅ', 'xЖ']) {
      const other = await render(text, MONO);
      expect([other.height, inkOf(other).bottom]).toEqual([62, 45]);
    }
  });

  test('lines wrap at spaces, after hyphens, and inside a word that is too long', async () => {
    const options = { ...MONO, width: Math.ceil(10 + 5.5 * ADVANCE) };
    const wrapped = await render('HH HH HHH-HH HHHHHHH H\r\n\nH\u00a0H HH\u00a0H\n', options);
    const lengths = Array.from({ length: lineCount(wrapped) }, (_, i) => inkOfLine(wrapped, i).right / ADVANCE);
    expect(lengths.map(Math.round)).toEqual([5, 4, 2, 5, 4, 0, 3, 4]);
    expect(wrapped.width).toBe(options.width);
  });

  test('a script with no spaces wraps between its words', async () => {
    const pixels = await render('ພາສາລາວພາສາລາວ', { font: 'DejaVu Sans', size: 40, width: 260 });
    expect(lineCount(pixels)).toBe(2);
  });

  test('lines are aligned, by default as their script runs', async () => {
    const edges = async (text, align) => {
      const { left, right } = inkOf(await render(text, { ...MONO, width: 300, align }));
      return [left, 300 - right];
    };
    const [near, far] = await edges('HH');
    expectNear(await edges('HH', 'right'), [far, near]);
    expectNear(await edges('HH', 'center'), [(near + far) / 2, (near + far) / 2]);
    expect((await edges('سلام'))[1]).toBeLessThan(10);
    expect((await edges('سلام', 'left'))[0]).toBeLessThan(10);
  });

  test('Arabic is joined, and its full stop is on the left', async () => {
    const options = { font: 'DejaVu Sans', size: 40 };
    expect((await render('ببب', options)).width).toBeLessThan(0.8 * (await render('ب\u200cب\u200cب', options)).width);
    expect(inkOf(await render('ا.', options), 0, 30).left).toBeGreaterThan(15);
  });

  test('the colours are straight, with their alpha', async () => {
    expect(pixelAt(await render('█', { ...MONO, color: '#ff800080' }), 17, 30)).toEqual([255, 128, 0, 128]);
    const backed = await render('█', { ...MONO, color: '#ff000080', background: 'blue' });
    expect([...pixelAt(backed, 17, 30), ...pixelAt(backed, 0, 0)]).toEqual([128, 0, 127, 255, 0, 0, 255, 255]);
  });

  test.each(['<b>a</b>', '&amp;&#0;', '</span>', '"\'\\_%s'])('%s is text', async (text) => {
    expect(lettersIn(await render(text, MONO))).toBe(text.length);
  });

  test('what has no shape is left out, and half a pair is a replacement mark', async () => {
    expect(await render('\ufeffa\0b\x1b\x7f\uffff\t\ud800', MONO)).toEqual(await render('ab \ufffd', MONO));
    expect(await render('\u2069\u2069H\u202e', MONO)).toEqual(await render('H', MONO));
    expect(await render(`a${'\u0301'.repeat(5000)}`, MONO)).toMatchObject({ height: 62 });
    const empty = await render('', MONO);
    expect([empty.width, empty.height, empty.data.some(Boolean)]).toEqual([10, 62, false]);
  });

  test("a font's name is only a name, and one that is not installed draws a warning", async () => {
    const plain = await render('Hello');
    for (const font of ['Nothing Bold 90', 'x" size="99999', "x'; 90px \\", '<b>&']) {
      const pixels = await render('Hello', { font });
      expect(pixels).toEqual({ ...plain, warnings: [expect.stringContaining('is not installed')] });
    }
    expect(await render('Hello', { ...MONO, font: `Nothing, "${font}"` })).toEqual(await render('Hello', MONO));
  });

  test('a letter that no font has draws a warning', async () => {
    // Of the Cypro-Minoan script, which hardly any machine has.
    expect((await render('a\u{12f90}')).warnings).toEqual([expect.stringContaining('such as "\u{12f90}"')]);
  });

  test('bold is heavier, and italic leans', async () => {
    const weightOf = ({ data }) => data.reduce((sum, level) => sum + level);
    const upright = await render('H', MONO);
    expect(weightOf(await render('H', { ...MONO, bold: true }))).toBeGreaterThan(1.1 * weightOf(upright));
    expect(inkOf(await render('H', { ...MONO, italic: true }), 0, 20).left).toBeGreaterThan(inkOf(upright).left);
  });

  test("a font's file is used", async () => {
    const pixels = await render('iiiiii', { size: 40, fontFile: readFileSync(FONT_PATH) });
    expect([lettersIn(pixels), pixels.warnings]).toEqual([6, []]);
  });
}
