// sharp crops text to its ink, and says nothing of the baseline or the pen. So each line is set between two posts, an
// em from either end: they stand on the baseline, and the pen's travel is how much further apart the line puts them.
import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CreateText, Sharp } from 'sharp';
import type { Color } from '../../core/color.js';
import { renamedFont } from '../../formats/font.js';
import type { Font, Ink, TextLine, TextPainter } from '../../runtime/painters.js';
import { loadSharp } from '../codecs/load-sharp.js';

const PANGO_SCALE = 1024;
const EM_SPACE = '\u2003';
const [LEFT_TO_RIGHT_ISOLATE, RIGHT_TO_LEFT_ISOLATE, END_OF_ISOLATE] = ['\u2066', '\u2067', '\u2069'];

const escaped = (text: string): string => text.replace(/[&<>"']/g, (it) => `&#${it.charCodeAt(0)};`);

/** The line in its own direction, which no mark in it can carry over to the posts. */
function isolated({ text, isRightToLeft }: TextLine): string {
  let depth = 0;
  const balanced = text.replace(/[\u2066-\u2069]/g, (mark) => {
    if (mark === END_OF_ISOLATE && depth === 0) return '';
    depth += mark === END_OF_ISOLATE ? -1 : 1;
    return mark;
  });
  return (isRightToLeft ? RIGHT_TO_LEFT_ISOLATE : LEFT_TO_RIGHT_ISOLATE) + balanced + END_OF_ISOLATE.repeat(depth + 1);
}

async function render(text: CreateText): Promise<Sharp> {
  // At 72 dpi, a point is a pixel.
  return (await loadSharp())({ text: { ...text, dpi: 72, rgba: true }, limitInputPixels: false });
}

function betweenPosts(line: TextLine, { families, size, bold, italic }: Font, color: Color = [0, 0, 0, 1]) {
  const hex = Buffer.from(color.slice(0, 3).map((it) => Math.round(255 * it))).toString('hex');
  const style = `weight="${bold ? 'bold' : 'normal'}" style="${italic ? 'italic' : 'normal'}" color="#${hex}"`;
  const span = `<span face="${escaped(families.join())}" ${style}>${escaped(isolated(line))}</span>`;
  return render({
    text: `<span face="sans-serif" size="${Math.round(size * PANGO_SCALE)}">I${EM_SPACE}${span}${EM_SPACE}I</span>`,
  });
}

async function widthBetweenPosts(line: TextLine, font: Font): Promise<number> {
  return (await (await betweenPosts(line, font)).metadata()).width;
}

const emptyWidths = new WeakMap<Font, Promise<number>>();

/** The width of the posts and their spaces. */
function emptyWidth(font: Font): Promise<number> {
  const width = emptyWidths.get(font) ?? widthBetweenPosts({ text: '' }, font);
  emptyWidths.set(font, width);
  return width;
}

async function measure(line: TextLine, font: Font): Promise<number> {
  return (await widthBetweenPosts(line, font)) - (await emptyWidth(font));
}

async function draw(line: TextLine, font: Font, color: Color): Promise<Ink> {
  const { data, info } = await (await betweenPosts(line, font, color)).raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const start = Math.round((await emptyWidth(font)) / 2);
  const postWidth = Math.max(1, Math.ceil(start - 0.75 * font.size));
  let baseline = 0;
  for (let y = 0; y < height; y++) {
    const row = data.subarray(4 * y * width, 4 * (y + 1) * width);
    if (row.subarray(0, 4 * postWidth).some((level, i) => i % 4 === 3 && level > 32)) baseline = y + 1;
    row.fill(0, 0, 4 * postWidth).fill(0, 4 * (width - postWidth));
  }
  return { x: -start, y: -baseline, width, height, data };
}

let fontFolder: string | undefined;

/** Fontconfig finds a font by its name, and reads its file whenever it likes. So it gets a renamed copy that lasts. */
async function addFont(bytes: Uint8Array, family: string): Promise<void> {
  if (!fontFolder) {
    const folder = mkdtempSync(join(tmpdir(), 'kiln-fonts-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    fontFolder = folder;
  }
  const fontfile = join(fontFolder, `${family}.ttf`);
  await writeFile(fontfile, renamedFont(bytes, family));
  await (await render({ text: 'I', fontfile })).metadata();
}

export const textPainter: TextPainter = { addFont, measure, draw };
