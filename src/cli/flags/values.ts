// Values as people type them. Text that does not parse is passed on as it is, so that its error can show it.
import { Option } from 'commander';
import { show } from '../../core/errors.js';
import { parseDecimal } from '../../core/text.js';
import { UsageError } from '../terminal.js';

/** How each unit may be written after a number, and what that number is then divided by. */
const UNITS = {
  px: { px: 1 },
  deg: { deg: 1, '°': 1 },
  '%': { '%': 100 },
  factor: { x: 1, '×': 1, '%': 100 },
  quality: { '%': 1 },
  ms: { ms: 1, s: 1e-3 },
  s: { s: 1 },
  seconds: { ms: 1000, s: 1 },
  bits: { k: 1e-3, m: 1e-6 },
  fps: { fps: 1 },
  dpi: { dpi: 1, ppi: 1 },
} satisfies Record<string, Record<string, number>>;

export function numberOrText(text: string): number | string {
  const value = parseDecimal(text);
  return Number.isNaN(value) ? text : value;
}

export function booleanOrText(text: string): boolean | string {
  return /^(true|false)$/i.test(text) ? /^t/i.test(text) : text;
}

/** Reads a number that may have this unit after it. */
export function numberIn(unit: keyof typeof UNITS): (text: string) => number | string {
  return (text) => {
    const written = text.toLowerCase();
    const [suffix, divisor] = Object.entries(UNITS[unit]).find(([it]) => written.endsWith(it)) ?? ['', 1];
    const value = parseDecimal(written.slice(0, written.length - suffix.length).trim());
    return Number.isNaN(value) ? text : value / divisor;
  };
}

/** Reads numbers with commas or spaces between them. Where it has both, `0,5` may be a half, and is refused. */
export function numbersOrTexts(flag: string, text: string, read = numberOrText): (number | string)[] {
  const words = text.trim().split(/\s*,?\s+/);
  const doubtful = words.length > 1 && words.find((word) => /^[+-]?\d+,\d+(e[+-]?\d+)?$/i.test(word));
  if (doubtful) {
    const choices = `write ${doubtful.replace(',', '.')} for one, or ${doubtful.replace(',', ' ')} for two`;
    throw new UsageError(`${flag}: ${show(doubtful)} in ${show(text.trim())} may be one number or two; ${choices}`);
  }
  return text
    .trim()
    .split(/[\s,]+/)
    .map(read);
}

/** Reads a list in JSON. `readPlain` reads any other form, such as `1 2 1 / 2 4 2 / 1 2 1`. */
export function jsonOr(text: string, readPlain: () => unknown): unknown {
  if (!text.startsWith('[')) return readPlain();
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function matrixOrText(flag: string, text: string): unknown {
  return jsonOr(text, () => text.split(/[/;]/).map((row) => numbersOrTexts(flag, row)));
}

/** A flag with choices, which may be written in any case. */
export function choiceOption(flags: string, doc: string, choices: readonly string[]): Option {
  const option = new Option(flags, doc).choices(choices);
  const check = option.parseArg as (text: string, previous: unknown) => unknown;
  return option.argParser((text, previous) => check(text.toLowerCase(), previous));
}
