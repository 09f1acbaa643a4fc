// The first step of the one WGSL reader: text to tokens. declarations.ts groups them, and expressions.ts and
// statements.ts parse what is inside. Kiln's own shaders and its users' are read alike, for either backend.
import { errorAt, type UserSource } from './user-source.js';

const NUMBER = /0x[\da-f.]+(?:p[+-]?\d+)?[fhiu]?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[fhiu]?/;
/** Each mark is a token of its own, since `>>` may close two lists or shift. */
const TOKEN = new RegExp(`[\\p{XID_Start}_]\\p{XID_Continue}*|${NUMBER.source}|\\S`, 'giu');

export interface Token {
  readonly text: string;
  readonly index: number;
}

/** `code` has no comments. */
export function tokenize(code: string): Token[] {
  return Array.from(code.matchAll(TOKEN), (match) => ({ text: match[0], index: match.index }));
}

/** Code that is copied from a web page often has spaces that WGSL does not allow, and that cannot be seen. */
export function withPlainSpaces(text: string): string {
  return text.replace(/[\u00a0\u2000-\u200b\u200e\u200f\u202f\u3000]/g, ' ');
}

export function endOf({ index, text }: Token): number {
  return index + text.length;
}

/** The text with spaces for its comments, so that offsets stay the same. Block comments nest, so no pattern will do. */
export function blankComments(source: UserSource): string {
  const { text } = source;
  const marks = /\/\/[^\n-\r\u0085\u2028\u2029]*|\/\*/g;
  let code = '';
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '/*') marks.lastIndex = endOfBlockComment(source, mark.index);
    code += text.slice(code.length, mark.index) + text.slice(mark.index, marks.lastIndex).replace(/[^\n]/g, ' ');
  }
  return code + text.slice(code.length);
}

function endOfBlockComment(source: UserSource, start: number): number {
  let depth = 0;
  for (const { 0: mark, index } of source.text.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return start + index + 2;
  }
  throw errorAt(source, start, 'this comment is never closed');
}

/** The value of a number's token, which may have a minus before it, or NaN. */
export function numberOf(text: string): number {
  const [, minus, digits] = /^(-?)(0x[\da-f]+|[\d.]+(?:e[+-]?\d+)?)[fiu]?$/i.exec(text) ?? [];
  return minus ? -Number(digits) : Number(digits);
}
