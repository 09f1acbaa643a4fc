// Images are buffers, so a user's calls on a texture become calls of functions over one.
import { isDeclaredAt, type ParsedSource, readList, spanOf } from '../wgsl/declarations.js';
import { endOf, type Token } from '../wgsl/tokens.js';
import { type Edit, errorAt } from '../wgsl/user-source.js';

/** For each function, the type of each argument after the texture. A level of 0 is added where it is left out. */
export type ImageCalls = ReadonlyMap<string, readonly string[]>;

export const READING_CALLS: ImageCalls = new Map([
  ['textureDimensions', ['i32']],
  ['textureLoad', ['vec2i', 'i32']],
]);

/** A module's name, at `tokens[at]` in a function. */
export interface Use {
  readonly source: ParsedSource;
  readonly tokens: readonly Token[];
  readonly at: number;
  /** The function declares something of the same name. */
  readonly mayBeHidden: boolean;
}

export function usesOf(source: ParsedSource, name: string): Use[] {
  return source.declarations.flatMap(({ keyword, tokens }) => {
    if (keyword !== 'fn') return [];
    const places = [...tokens.keys()].filter((i) => tokens[i].text === name && tokens[i - 1].text !== '.');
    const mayBeHidden = places.some((i) => isDeclaredAt(tokens, i));
    return places.map((at) => ({ source, tokens, at, mayBeHidden }));
  });
}

/** `textureLoad(image, at, 0)` becomes `STEM_textureLoad(vec2i(at), i32(0))`. */
export function rewriteImageCall({ source, tokens, at, mayBeHidden }: Use, calls: ImageCalls, stem: string): Edit[] {
  const callee = tokens[at - 2];
  const types = tokens[at - 1].text === '(' ? calls.get(callee.text) : undefined;
  if (!types) {
    if (mayBeHidden) return [];
    const { index, text } = tokens[at];
    throw errorAt(source, index, `the image ${text} can be given only to ${[...calls.keys()].join(', ')}`);
  }
  const { args, last } = readList(source, tokens, at - 1);
  const spans = args.slice(1).map(spanOf);
  if (spans.length > types.length) throw errorAt(source, callee.index, `too many arguments for ${callee.text}`);
  // Only the gaps between the arguments are replaced, since the arguments may hold such calls too.
  const starts = [callee.index, ...spans.map(({ end }) => end)];
  const ends = [...spans.map(({ start }) => start), endOf(tokens[last])];
  return starts.map((start, i) => {
    const before = i === 0 ? `${stem}_${callee.text}(` : '), ';
    const after = i < spans.length ? `${types[i]}(` : `${types[i] === 'i32' ? '0' : ''})`;
    return { start, end: ends[i], text: before + after };
  });
}
