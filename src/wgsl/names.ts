const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|\d[\w.]*|[\p{XID_Start}_]\p{XID_Continue}*|\S/gu;
const DECLARING_KEYWORDS = new Set(['fn', 'struct', 'const', 'alias', 'var', 'override']);

export interface Token {
  readonly text: string;
  readonly index: number;
}

export function tokenize(source: string): Token[] {
  return Array.from(source.matchAll(TOKEN), (match) => ({ text: match[0], index: match.index })).filter(
    ({ text }) => !text.startsWith('//') && !text.startsWith('/*'),
  );
}

/** The names that `source` declares at module scope. */
function declaredNames(source: string): string[] {
  const tokens = tokenize(source).map(({ text }) => text);
  const names: string[] = [];
  let depth = 0;
  for (const [i, token] of tokens.entries()) {
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (depth === 0 && DECLARING_KEYWORDS.has(token)) {
      names.push(tokens[tokens[i + 1] === '<' ? tokens.indexOf('>', i) + 1 : i + 1]);
    }
  }
  return names;
}

/** Replaces identifiers. Members, swizzles and attributes of the same spelling are left alone. */
export function rename(source: string, replacements: ReadonlyMap<string, string>): string {
  const tokens = tokenize(source);
  let renamed = '';
  let copied = 0;
  let inStruct = false;
  for (const [i, { text, index }] of tokens.entries()) {
    if (text === 'struct' || text === '}') inStruct = text === 'struct';
    const replacement = replacements.get(text);
    const before = tokens[i - 1]?.text;
    if (!replacement || before === '.' || before === '@' || (inStruct && tokens[i + 1]?.text === ':')) continue;
    renamed += source.slice(copied, index) + replacement;
    copied = index + text.length;
  }
  return renamed + source.slice(copied);
}

/** Puts `prefix` before every name that `source` declares, so that one shader can hold several copies of it. */
export function namespaced(source: string, prefix: string): string {
  return rename(source, new Map(declaredNames(source).map((name) => [name, prefix + name])));
}

/** `source` with its comments blanked, so that patterns match code alone and offsets stay the same. */
export function withoutComments(source: string): string {
  return source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => comment.replace(/./g, ' '));
}
