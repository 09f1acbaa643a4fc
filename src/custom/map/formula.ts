// The expression of one `map`, as a WGSL function of its own.
import { show } from '../../core/errors.js';
import type { ArrayNodes, ElementType } from '../../kernel-kit/array/array.js';
import { inserted } from '../../wgsl/declarations.js';
import { Parser } from '../../wgsl/expressions.js';
import { renamings } from '../../wgsl/names.js';
import { blankComments, tokenize, withPlainSpaces } from '../../wgsl/tokens.js';
import { errorAt, type UserModule } from '../../wgsl/user-source.js';

/** The default limit of 8 storage buffers, less the result. */
export const MOST_ARRAYS = 7;

export interface Uniform {
  readonly type: ElementType;
  readonly value: number;
}

export interface Formula<Argument = ArrayNodes | Uniform> {
  /** It declares `fn formula`, which takes the index and then the arguments. */
  readonly module: UserModule;
  readonly type: ElementType;
  readonly args: readonly Argument[];
}

/** `args` has each name that the expression may use, but for `index`. */
export function formulaOf(text: string, args: ReadonlyMap<string, ArrayNodes | Uniform>, type: ElementType): Formula {
  const source = { name: 'map', text: withPlainSpaces(text) };
  const tokens = tokenize(blankComments(source));
  if (tokens.length === 0) throw errorAt(source, 0, `expected an expression, got ${show(text)}`);
  // It must be one expression and no more, since it is put into a shader as it stands.
  const parser = new Parser(source, tokens);
  parser.expression();
  if (parser.peek()) parser.fail('the end of the expression');

  // Under names of Kiln's, a value may be called `min` or `target`, which WGSL has taken.
  const names = new Map(Array.from(args.keys(), (name, i) => [name, `kiln_${i}`]));
  const uses = tokens.filter((token, i) => tokens[i + 1]?.text !== '(' || !names.has(token.text));
  const stray = tokens.find((token) => token.text.startsWith('kiln_') && !names.has(token.text));
  if (stray) throw errorAt(source, stray.index, `unresolved value '${stray.text}'`);
  const parameters = Array.from(args.values(), (it, i) => `kiln_${i}: ${it.type}`);
  const edits = [
    inserted(0, `fn formula(index: u32, ${parameters.join(', ')}) -> ${type} { return ${type}((`),
    ...renamings(uses, names),
    inserted(text.length, '\n)); }'),
  ];
  return { module: { ...source, edits }, type, args: [...args.values()] };
}
