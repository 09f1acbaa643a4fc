// As much of WGSL's grammar as it takes to find a module's declarations. A backend's compiler checks the rest.
import { show } from '../core/errors.js';
import { blankComments, endOf, type Token, tokenize, withPlainSpaces } from './tokens.js';
import { type Edit, errorAt, type UserSource } from './user-source.js';

/** A stretch of the text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Attribute extends Span {
  readonly name: string;
  readonly args: readonly Token[][];
}

/** Something at module scope. Its span includes its attributes. */
export interface Declaration extends Span {
  readonly keyword: string;
  /** Empty for a directive or an assertion. */
  readonly name: string;
  readonly attributes: readonly Attribute[];
  /** From the keyword to the last `;` or `}`. */
  readonly tokens: readonly Token[];
  /** What a `var` has in angle brackets: its address space and access. */
  readonly template: readonly Token[];
  /** The type and the initialiser of a variable or constant, which may each be empty. */
  readonly type: readonly Token[];
  readonly value: readonly Token[];
}

export interface ParsedSource extends UserSource {
  /** The text with spaces for its comments, so that nothing in them can be taken for code. */
  readonly code: string;
  readonly tokens: readonly Token[];
  readonly declarations: readonly Declaration[];
}

export const DIRECTIVES = ['enable', 'requires', 'diagnostic'];
const NAMING = ['fn', 'struct', 'const', 'alias', 'var', 'override'];
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '<': '>', '{': '}' };
const KEYWORDS = [...NAMING, ...DIRECTIVES, 'const_assert'];

export function parseSource({ name, text }: UserSource): ParsedSource {
  // Some editors start a file with a byte order mark, which WGSL does not allow.
  const source = { name, text: withPlainSpaces(text.replace(/^\uFEFF/, '')) };
  const code = blankComments(source);
  const tokens = tokenize(code);
  const declarations: Declaration[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at].text === ';') continue;
    const { attributes, next } = readAttributes(source, tokens, at);
    const last = endOfDeclaration(source, tokens, next);
    const own = tokens.slice(next, last + 1);
    declarations.push({ start: tokens[at].index, end: endOf(tokens[last]), attributes, tokens: own, ...partsOf(own) });
    at = last;
  }
  return { ...source, code, tokens, declarations };
}

function readAttributes(
  source: UserSource,
  tokens: readonly Token[],
  from: number,
): { attributes: Attribute[]; next: number } {
  const attributes: Attribute[] = [];
  let next = from;
  while (tokens[next]?.text === '@' && tokens[next + 1]) {
    const { args, last } =
      tokens[next + 2]?.text === '(' ? readList(source, tokens, next + 2) : { args: [], last: next + 1 };
    attributes.push({ name: tokens[next + 1].text, args, start: tokens[next].index, end: endOf(tokens[last]) });
    next = last + 1;
  }
  return { attributes, next };
}

/** The items in the parentheses, angle brackets or braces that open at `tokens[open]`, and the index of the closing one. */
export function readList(
  source: UserSource,
  tokens: readonly Token[],
  open: number,
): { args: Token[][]; last: number } {
  const args: Token[][] = [[]];
  const closers = [CLOSERS[tokens[open].text]];
  for (let at = open + 1; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === '(') closers.push(')');
    // After anything but a type's name, an angle bracket compares or shifts.
    else if (text === '<' && /^(array|atomic|vec\d|mat\dx\d)$/.test(tokens[at - 1].text)) closers.push('>');
    else if (text === closers.at(-1)) closers.pop();
    if (closers.length === 0) return { args: args.filter((arg) => arg.length > 0), last: at };
    if (text === ',' && closers.length === 1) args.push([]);
    else args[args.length - 1].push(tokens[at]);
  }
  throw errorAt(source, tokens[open].index, 'this ( is never closed');
}

export interface Member {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  readonly type: readonly Token[];
}

export function membersOf(source: UserSource, struct: Declaration): Member[] {
  return readList(source, struct.tokens, 2).args.map((tokens) => {
    const { attributes, next } = readAttributes(source, tokens, 0);
    return { name: tokens[next].text, attributes, type: tokens.slice(next + 2) };
  });
}

function endOfDeclaration(source: UserSource, tokens: readonly Token[], first: number): number {
  const { text: keyword, index } = tokens[first] ?? { text: '', index: source.text.trimEnd().length };
  if (!KEYWORDS.includes(keyword)) {
    throw errorAt(source, index, `expected a declaration such as fn, var, const or struct, got ${show(keyword)}`);
  }
  const hasBody = keyword === 'fn' || keyword === 'struct';
  const opened: Token[] = [];
  let at = first + 1;
  for (; at < tokens.length && (opened.length > 0 || !NAMING.includes(tokens[at].text)); at++) {
    const { text } = tokens[at];
    if (!hasBody && text === '@') break;
    if (!hasBody && text === ';') return at;
    if (text === '{') opened.push(tokens[at]);
    if (text === '}' && opened.pop() && opened.length === 0 && hasBody) return at;
  }
  if (opened.length > 0) throw errorAt(source, opened[opened.length - 1].index, 'this { is never closed');
  throw errorAt(source, endOf(tokens[at - 1]), `expected ${hasBody ? '{' : ';'}`);
}

function partsOf(tokens: readonly Token[]): Pick<Declaration, 'keyword' | 'name' | 'template' | 'type' | 'value'> {
  const texts = tokens.map(({ text }) => text);
  const [keyword] = texts;
  const nameAt = texts[1] === '<' ? texts.indexOf('>') + 1 : 1;
  const isVariable = ['var', 'const', 'override'].includes(keyword);
  const equals = texts.includes('=') ? texts.indexOf('=') : texts.length - 1;
  return {
    keyword,
    name: NAMING.includes(keyword) ? texts[nameAt] : '',
    template: nameAt > 1 ? tokens.slice(2, nameAt - 1) : [],
    type: isVariable && texts[nameAt + 1] === ':' ? tokens.slice(nameAt + 2, equals) : [],
    value: isVariable ? tokens.slice(equals + 1, -1) : [],
  };
}

/** The stretch that some tokens cover. There must be at least one. */
export function spanOf(tokens: readonly Token[]): Span {
  return { start: tokens[0].index, end: endOf(tokens[tokens.length - 1]) };
}

export function replaced({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function inserted(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

export function codeOf({ code }: ParsedSource, tokens: readonly Token[]): string {
  const { start, end } = spanOf(tokens);
  return code.slice(start, end);
}

/** Tokens with no spaces between them, and with `vec3f` for `vec3<f32>`, so that they can be compared. */
export function compact(tokens: readonly Token[]): string {
  const text = tokens.map((token) => token.text).join('');
  return text.replace(/\b(vec[234])<([fiu])32>/g, '$1$2');
}

export function declarationOf({ declarations }: ParsedSource, name: string): Declaration | undefined {
  return declarations.find((declaration) => declaration.name === name);
}

export function attributeOf({ attributes }: Pick<Declaration, 'attributes'>, name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

/** A start for generated names that nothing in the user's text has. */
export function unusedPrefix({ code }: ParsedSource): string {
  let prefix = 'kiln_';
  while (code.includes(prefix)) prefix += '_';
  return prefix;
}

/** Whether a declaration is a variable that is bound from outside: a buffer, a uniform or a texture. */
export function isResource({ keyword, template }: Declaration): boolean {
  return keyword === 'var' && !/^(private|workgroup)$/.test(template[0]?.text);
}

/** All that some tokens may depend on, each after what it depends on itself. */
export function declarationsUsedBy({ declarations }: ParsedSource, tokens: readonly Token[]): Declaration[] {
  const unvisited = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  const visit = (within: readonly Token[]): Declaration[] =>
    within.flatMap(({ text }, i) => {
      const declaration = unvisited.get(text);
      if (!declaration || within[i - 1]?.text === '.' || isDeclaredAt(within, i)) return [];
      unvisited.delete(text);
      return [...visit(declaration.tokens), declaration];
    });
  return visit(tokens);
}

/** Whether the name at `tokens[index]` is being given to a member, an argument or a variable. */
export function isDeclaredAt(tokens: readonly Token[], index: number): boolean {
  return tokens[index + 1]?.text === ':' || /^(let|var|const)$/.test(tokens[index - 1]?.text);
}
