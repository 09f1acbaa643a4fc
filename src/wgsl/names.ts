import { parseSource } from './declarations.js';
import { endOf, type Token } from './tokens.js';
import { applyEdits, type Edit } from './user-source.js';

/** The edits that replace identifiers. Members, swizzles and attributes of the same spelling are left alone. */
export function renamings(tokens: readonly Token[], replacements: ReadonlyMap<string, string>): Edit[] {
  const edits: Edit[] = [];
  let inStruct = false;
  for (const [i, token] of tokens.entries()) {
    if (token.text === 'struct' || token.text === '}') inStruct = token.text === 'struct';
    const text = replacements.get(token.text);
    const before = tokens[i - 1]?.text;
    if (!text || before === '.' || before === '@' || (inStruct && tokens[i + 1]?.text === ':')) continue;
    edits.push({ start: token.index, end: endOf(token), text });
  }
  return edits;
}

/** Puts `prefix` before every name that `text` declares, so that one shader can hold several copies of it. */
export function namespaced(text: string, prefix: string): string {
  const { code, tokens, declarations } = parseSource({ name: prefix, text });
  return applyEdits(code, renamings(tokens, new Map(declarations.map(({ name }) => [name, prefix + name]))));
}
