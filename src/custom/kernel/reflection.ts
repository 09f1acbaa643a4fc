// Sizes and layouts in a user's kernel, with the place in the text for any that cannot be worked out.
import { reasonOf } from '../../core/errors.js';
import type { ParsedSource } from '../../wgsl/declarations.js';
import { codeOf } from '../../wgsl/declarations.js';
import { evaluateCount } from '../../wgsl/evaluate.js';
import type { Layout } from '../../wgsl/layout.js';
import { layoutOf } from '../../wgsl/layout.js';
import type { Token } from '../../wgsl/tokens.js';
import { errorAt } from '../../wgsl/user-source.js';

export function reflectLayout(source: ParsedSource, type: readonly Token[]): Layout {
  return atPlaceOf(source, type, layoutOf);
}

/** The value of a constant expression that is a whole number from 1 up. */
export function reflectCount(source: ParsedSource, expression: readonly Token[]): number {
  return atPlaceOf(source, expression, evaluateCount);
}

function atPlaceOf<T>(
  source: ParsedSource,
  tokens: readonly Token[],
  read: (source: ParsedSource, tokens: readonly Token[]) => T,
): T {
  try {
    return read(source, tokens);
  } catch (error) {
    throw errorAt(source, tokens[0].index, `cannot work out ${codeOf(source, tokens)}: ${reasonOf(error)}`);
  }
}
