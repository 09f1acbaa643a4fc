import { KilnError, show } from '../core/errors.js';
import { decodeText, parseDecimal } from '../core/text.js';

/** `size` entries on each axis, evenly spaced from `low` to `high`. */
export interface TablePart {
  readonly size: number;
  readonly low: readonly number[];
  readonly high: readonly number[];
  /** Red, green and blue for each entry. In a cube, the red axis changes fastest. */
  readonly rows: Float32Array;
}

/** A curve for each channel, a cube of colours, or the first and then the second. */
export interface ColorTable {
  readonly curves?: TablePart;
  readonly cube?: TablePart;
}

/** How many numbers follow each keyword. The ranges are DaVinci Resolve's, and the rest are Adobe's too. */
const KEYWORDS = {
  LUT_1D_SIZE: 1,
  LUT_3D_SIZE: 1,
  DOMAIN_MIN: 3,
  DOMAIN_MAX: 3,
  LUT_1D_INPUT_RANGE: 2,
  LUT_3D_INPUT_RANGE: 2,
  LUT_IN_VIDEO_RANGE: 0,
  LUT_OUT_VIDEO_RANGE: 0,
};
type Keyword = keyof typeof KEYWORDS;
type Header = Partial<Record<Keyword, number[]>>;

/** The largest cube fits in one of WebGPU's default bindings. */
const MOST_ENTRIES = { '1D': 65536, '3D': 200 };
const LARGEST_VALUE = 1e9;
const NARROWEST_DOMAIN = 1e-9;
/** Where black lies in video's range, and how far above it white does. */
const [VIDEO_BLACK, VIDEO_SPAN] = [64 / 1023, 876 / 1023];

/** Reads a .cube file. `name` is for messages. */
export function decodeCube(bytes: Uint8Array, name: string): ColorTable {
  const damaged = (problem: string): KilnError => new KilnError('damaged-file', `${name}: ${problem}`);
  const { header, values } = readLines(decodeText(bytes, name), name);
  const curves = gridOf(header, '1D', damaged);
  const cube = gridOf(header, '3D', damaged);
  if (!curves && !cube) throw notACube(name);

  const rows = (curves?.size ?? 0) + (cube?.size ?? 0) ** 3;
  if (values.length !== 3 * rows) {
    const sizes = [curves && `LUT_1D_SIZE ${curves.size}`, cube && `LUT_3D_SIZE ${cube.size}`].filter(Boolean);
    throw damaged(`expected ${rows} rows for ${sizes.join(' and ')}, got ${values.length / 3}`);
  }
  const numbers = Float32Array.from(values);
  const cubeStart = 3 * (curves?.size ?? 0);
  const parts = [
    curves && { ...curves, rows: numbers.subarray(0, cubeStart) },
    cube && { ...cube, rows: numbers.subarray(cubeStart) },
  ];
  const [first, last = first] = parts.filter((it) => it !== undefined);
  const toFullRange = (value: number): number => (value - VIDEO_BLACK) / VIDEO_SPAN;
  if (header.LUT_IN_VIDEO_RANGE)
    Object.assign(first, { low: first.low.map(toFullRange), high: first.high.map(toFullRange) });
  if (header.LUT_OUT_VIDEO_RANGE) last.rows.set(last.rows.map(toFullRange));
  return { curves: parts[0], cube: parts[1] };
}

function notACube(name: string): KilnError {
  return new KilnError(
    'unsupported-format',
    `${name}: expected a .cube file, with LUT_3D_SIZE or LUT_1D_SIZE before its rows`,
  );
}

/** Memory grows with the rows that are there, and never with what the header claims. */
function readLines(text: string, name: string): { header: Header; values: number[] } {
  if (!/LUT_[13]D_SIZE/i.test(text)) throw notACube(name);
  const header: Header = {};
  const values: number[] = [];
  let lineNumber = 0;
  const damaged = (problem: string): KilnError =>
    new KilnError('damaged-file', `${name}, line ${lineNumber}: ${problem}`);

  // A comment starts at #, and an old editor's end mark is treated as one.
  for (const [, line] of text.matchAll(/([^\r\n#\cZ]*)[^\r\n]*(?:\r\n?|\n|$)/g)) {
    lineNumber++;
    const fields = line.trim().split(/\s+/);
    const keyword = /^[a-z]\w{3}/i.test(fields[0]) ? fields[0].toUpperCase() : undefined;
    if (fields[0] === '' || /^(BMD_)?TITLE/.test(keyword ?? '')) continue;
    if (keyword === undefined) values.push(...numbersIn(fields, 3, 'a row', damaged));
    else if (!Object.hasOwn(KEYWORDS, keyword)) {
      throw damaged(
        `expected a row, a comment, TITLE or one of ${Object.keys(KEYWORDS).join(', ')}, got ${show(line.trim())}`,
      );
    } else if (keyword in header) throw damaged(`${keyword} is given twice`);
    else header[keyword as Keyword] = numbersIn(fields.slice(1), KEYWORDS[keyword as Keyword], keyword, damaged);
  }
  return { header, values };
}

function numbersIn(
  fields: string[],
  count: number,
  subject: string,
  damaged: (problem: string) => KilnError,
): number[] {
  const numbers = fields.map(parseDecimal);
  if (numbers.length === count && numbers.every((value) => Math.abs(value) <= LARGEST_VALUE)) return numbers;
  const text = fields.join(' ');
  const advice = text.includes(',') ? '; write a point for decimals, and spaces between numbers' : '';
  throw damaged(`${subject} must have ${count === 1 ? 'one number' : `${count} numbers`}, got ${show(text)}${advice}`);
}

function gridOf(
  header: Header,
  part: '1D' | '3D',
  damaged: (problem: string) => KilnError,
): Omit<TablePart, 'rows'> | undefined {
  const [size] = header[`LUT_${part}_SIZE`] ?? [];
  if (size === undefined) return undefined;
  if (!Number.isInteger(size) || size < 2 || size > MOST_ENTRIES[part]) {
    throw damaged(`LUT_${part}_SIZE must be a whole number from 2 to ${MOST_ENTRIES[part]}, got ${size}`);
  }
  // A domain is that of the file's input, so it is not that of a cube which follows curves.
  const domain = part === '3D' && header.LUT_1D_SIZE ? [] : [header.DOMAIN_MIN, header.DOMAIN_MAX];
  const range = header[`LUT_${part}_INPUT_RANGE`]?.map((end) => [end, end, end]);
  const [low = [0, 0, 0], high = [1, 1, 1]] = range ?? domain;
  if (low.some((least, channel) => high[channel] - least < NARROWEST_DOMAIN)) {
    throw damaged(`the domain's end must be above its start, got ${low.join(' ')} to ${high.join(' ')}`);
  }
  return { size, low, high };
}
