// Cuts users' text into lines.
import type { TextLine } from '../../runtime/painters.js';

const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;
/** Controls, byte-order marks and noncharacters, which have no shape. */
const SHAPELESS = /[\p{Cc}\p{Noncharacter_Code_Point}\ufeff]/gu;
/** Unicode's limit for safe streams. Marks stack, so with no limit one letter could be any height. */
const EXCESS_MARKS = /(\p{M}{30})\p{M}+/gu;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export function paragraphsOf(text: string): TextLine[] {
  const paragraphs = text.split(LINE_BREAK);
  if (paragraphs.length > 1 && paragraphs.at(-1) === '') paragraphs.pop();
  return paragraphs.map((raw) => {
    const clean = raw
      .replaceAll('\t', ' ')
      .replace(SHAPELESS, '')
      .replace(/\p{Cs}/gu, '\ufffd');
    const firstLetter = /[\p{L}\u200e\u200f]/u.exec(clean)?.[0] ?? '';
    return { text: clean.replace(EXCESS_MARKS, '$1'), isRightToLeft: RIGHT_TO_LEFT.test(firstLetter) };
  });
}

/** Spaces that allow a break, hyphens and dashes. */
const BREAK_AFTER = /[ \u2000-\u2006\u2008-\u200b\u3000\u2010\u2013\u2014]$|\p{L}-$/u;
const UNSPACED_SCRIPT =
  /[\p{scx=Han}\p{scx=Kana}\p{scx=Hira}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const OPENING = /[\p{Ps}\p{Pi}]$/u;

/** The pieces between the places where a line may end, each with the spaces that follow it. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const { segment, isWordLike } of new Intl.Segmenter('en', { granularity: 'word' }).segment(text)) {
    const before = words.at(-1)?.slice(-4) ?? ' ';
    const followsSpace = BREAK_AFTER.test(before) && segment.trim() !== '';
    const startsUnspacedWord =
      UNSPACED_SCRIPT.test(segment) && (isWordLike || OPENING.test(segment)) && !OPENING.test(before);
    if (words.length === 0 || followsSpace || startsUnspacedWord) words.push(segment);
    else words[words.length - 1] += segment;
  }
  return words;
}

/** The last one keeps the spaces that follow it. */
function lettersOf(word: string): string[] {
  const bare = word.trimEnd();
  const letters = Array.from(new Intl.Segmenter('en').segment(bare), (it) => it.segment);
  return [...letters.slice(0, -1), (letters.at(-1) ?? '') + word.slice(bare.length)];
}

/**
 * The greatest count, up to `most`, that `fits`. It starts at a guess and strides outwards, since measuring is slow, and
 * a line far too long would take much memory.
 */
async function greatestFitting(
  most: number,
  guess: number,
  fits: (count: number) => Promise<boolean>,
): Promise<number> {
  let [fitting, tooMany] = [0, most + 1];
  for (let count = guess, stride = 1; fitting + 1 < tooMany; stride *= 2) {
    if (count <= fitting || count >= tooMany) count = (fitting + tooMany) >> 1;
    if (await fits(count)) [fitting, count] = [count, Math.min(most, count + stride)];
    else [tooMany, count] = [count, count - stride];
  }
  return fitting;
}

/** Fills each line with as many words as fit. A word too long for a line is cut between letters. */
export async function* wrap(text: string, fits: (text: string) => Promise<boolean>): AsyncGenerator<string> {
  const words = wordsOf(text);
  if (words.length === 0) yield '';
  const lineOf = (count: number): string => words.slice(0, count).join('').trimEnd();
  for (let count = 1; words.length > 0; ) {
    count = await greatestFitting(words.length, Math.max(1, Math.min(count, words.length)), (it) => fits(lineOf(it)));
    const letters = count === 0 ? lettersOf(words[0]) : [];
    if (letters.length > 1) words.splice(0, 1, ...letters);
    else yield words.splice(0, Math.max(1, count)).join('').trimEnd();
  }
}
