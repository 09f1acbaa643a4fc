// Lays text out, and puts together the lines that the platform draws. Heights depend on the options alone.
import { type Abortable, signalParameter, throwIfAborted } from '../../core/async/abort.js';
import { allocatePixels } from '../../core/channels.js';
import { type Color, color } from '../../core/color.js';
import { asKilnError, KilnError, show } from '../../core/errors.js';
import {
  boolean,
  choice,
  integer,
  invalidParameter,
  number,
  Parameter,
  parseOptions,
  satisfying,
  type ValuesOf,
} from '../../core/parameters.js';
import { checkPixelCount, type Pixels } from '../../core/pixels.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { Font, Ink, TextLine, TextPainter } from '../../runtime/painters.js';
import type { Session } from '../../runtime/session.js';
import { type FileSource, loadFile } from '../files/opening.js';
import { nodeOfPicture } from '../image/pixel-io.js';
import { familyOfFile, findSubstitution, requireAnyFont } from './fonts.js';
import { paragraphsOf, wrap } from './lines.js';

export interface FromTextOptions extends Abortable {
  /** A family's name, or several with commas between, as in CSS. By default `sans-serif`. */
  font?: string;
  /** A TrueType or OpenType file, which comes before `font`. */
  fontFile?: FileSource;
  /** The font's size in pixels; by default 32. */
  size?: number;
  bold?: boolean;
  italic?: boolean;
  /** By default black. */
  color?: string;
  /** By default transparent. */
  background?: string;
  /** The image's width, at which lines wrap. By default it fits the longest line. */
  width?: number;
  /** By default `start`, which is left or right as each paragraph's script runs. */
  align?: 'start' | 'left' | 'center' | 'right';
  /** From one baseline to the next, in multiples of `size`; by default 1.3. */
  lineHeight?: number;
  /** Pixels on each side, for the ink that overhangs a line. By default an eighth of `size`. */
  padding?: number;
}

const LONGEST_TEXT = 10_000;
/** Half of what the renderers can draw, which leaves room to measure a line that is too long. */
const WIDEST = 16_384;
/** How far the baseline lies under the middle of its line, in ems. It centres most fonts' capitals. */
const BASELINE_DROP = 0.35;

const familyList = new Parameter<string, string[]>(
  { kind: 'text', expected: "a family's name, or several with commas between" },
  (input) => {
    if (typeof input !== 'string' || !/^[^\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]{1,1000}$/u.test(input))
      return undefined;
    const families = input.split(',').map((it) => it.trim().replace(/^(["'])(.*)\1$/, '$2'));
    return families.includes('') ? undefined : families;
  },
);

const OPTIONS = {
  font: familyList.optional(),
  fontFile: satisfying<FileSource>('file', 'a path, bytes or a Blob', () => true).optional(),
  size: number(4, 1024).default(32),
  bold: boolean().default(false),
  italic: boolean().default(false),
  color: color().default('black'),
  background: color().default('transparent'),
  width: integer(1, WIDEST).optional(),
  align: choice(['start', 'left', 'center', 'right']).default('start'),
  lineHeight: number(0.5, 10).default(1.3),
  padding: integer(0, 4096).optional(),
  signal: signalParameter,
};

type Settings = ValuesOf<typeof OPTIONS> & { padding: number };

interface MeasuredLine extends TextLine {
  readonly width: number;
}

export async function nodeOfText(session: Session, text: string, options: unknown): Promise<ImageNode> {
  if (typeof text !== 'string') throw invalidParameter('fromText', 'the text', 'a string', text);
  if (text.length > LONGEST_TEXT)
    throw invalidParameter('fromText', "the text's length", `at most ${LONGEST_TEXT}`, text.length);
  const given = parseOptions('fromText', OPTIONS, options);
  const settings = { ...given, padding: given.padding ?? Math.ceil(given.size / 8) };
  const { width, padding, signal } = settings;
  if (width !== undefined && width <= 2 * padding)
    throw invalidParameter('fromText', 'width', `more than twice the padding of ${padding}`, width);
  return session.admit(
    () =>
      paint(session, text, settings).catch((error: unknown) => {
        throwIfAborted(signal);
        throw asKilnError(error, 'read-failed', 'fromText: cannot draw the text');
      }),
    signal,
  );
}

async function paint(session: Session, text: string, settings: Settings): Promise<ImageNode> {
  const { size, bold, italic, padding, fontFile, signal } = settings;
  const { maxPixels, onWarning } = session.settings;
  const painter = await session.platform.loadTextPainter();
  const file = fontFile === undefined ? undefined : await loadFile(session, 'fromText: fontFile', fontFile, signal);
  const named = [...(file ? [await familyOfFile(painter, file)] : []), ...(settings.font ?? [])];
  const font = { families: [...named, 'sans-serif'], size, bold, italic };
  if (!file) await requireAnyFont(painter);
  const name = file ? `in ${file.name}` : show(named.join(', '));
  const warning = await findSubstitution(painter, named.length > 0 ? { ...font, families: named } : font, name, text);
  if (warning) onWarning(`fromText: ${warning}`);

  const lineHeight = Math.round(size * settings.lineHeight);
  const lines: MeasuredLine[] = [];
  let [width, height] = [settings.width ?? Math.max(1, 2 * padding), 2 * padding];
  for await (const line of linesOf(painter, font, text, settings)) {
    lines.push(line);
    width = settings.width ?? Math.max(width, Math.ceil(line.width) + 2 * padding);
    height += lineHeight;
    checkPixelCount('fromText: the text', width, height, maxPixels);
  }

  const sheet = { width, height, data: filled(width * height, settings.background) };
  for (const [i, line] of lines.entries()) {
    throwIfAborted(signal);
    if (line.text.trim() === '') continue;
    const share = { start: line.isRightToLeft ? 1 : 0, left: 0, center: 0.5, right: 1 }[settings.align];
    const x = padding + Math.round(share * (width - 2 * padding - line.width));
    const y = padding + i * lineHeight + Math.round(lineHeight / 2 + BASELINE_DROP * size);
    const ink = await painter.draw(line, font, settings.color);
    layOver(sheet, { ...ink, x: x + ink.x, y: y + ink.y }, settings.color[3]);
  }
  return nodeOfPicture({ ...sheet, channels: 4, opaque: settings.background[3] === 1, gray: false });
}

async function* linesOf(
  painter: TextPainter,
  font: Font,
  text: string,
  settings: Settings,
): AsyncGenerator<MeasuredLine> {
  const room = (settings.width ?? WIDEST) - 2 * settings.padding;
  // sharp draws what it measures, so a long text is measured by ever longer starts, until one is too wide.
  const stride = Math.floor(WIDEST / (2 * font.size));
  for (const paragraph of paragraphsOf(text)) {
    const widths = new Map([['', 0]]);
    const widthOf = async (text: string): Promise<number> => {
      throwIfAborted(settings.signal);
      widths.set(text, widths.get(text) ?? (await painter.measure({ ...paragraph, text }, font)));
      return widths.get(text) as number;
    };
    const fits = async (text: string): Promise<boolean> => {
      const letters = [...text];
      for (let end = stride; end < letters.length; end += stride)
        if ((await widthOf(letters.slice(0, end).join(''))) > room) return false;
      return (await widthOf(text)) <= room;
    };
    const isWhole = await fits(paragraph.text);
    if (!isWhole && settings.width === undefined)
      throw new KilnError('too-large', `fromText: a line is over ${WIDEST} pixels long; give a width to wrap it at`);
    for await (const text of isWhole ? [paragraph.text] : wrap(paragraph.text, fits))
      yield { ...paragraph, text, width: await widthOf(text) };
  }
}

function filled(count: number, color: Color): Pixels<'u8'>['data'] {
  const data = allocatePixels('u8', count);
  const [pixel] = new Uint32Array(Uint8ClampedArray.from(color, (it) => 255 * it).buffer);
  new Uint32Array(data.buffer, data.byteOffset, count).fill(pixel);
  return data;
}

function layOver({ width, height, data }: Pixels<'u8'>, ink: Ink, opacity: number): void {
  for (let y = Math.max(0, ink.y); y < Math.min(height, ink.y + ink.height); y++) {
    for (let x = Math.max(0, ink.x); x < Math.min(width, ink.x + ink.width); x++) {
      const from = 4 * ((y - ink.y) * ink.width + x - ink.x);
      const above = (ink.data[from + 3] / 255) * opacity;
      if (above === 0) continue;
      const to = 4 * (y * width + x);
      const alpha = above + (data[to + 3] / 255) * (1 - above);
      for (let c = 0; c < 3; c++) data[to + c] += ((ink.data[from + c] - data[to + c]) * above) / alpha;
      data[to + 3] = 255 * alpha;
    }
  }
}
