import { KilnError } from '../../core/errors.js';
import type { Token } from '../../wgsl/names.js';
import {
  attributeOf,
  codeOf,
  type Declaration,
  declarationsUsedBy,
  type ParsedSource,
  readList,
} from '../../wgsl/syntax.js';
import { errorAt, type UserModule } from '../../wgsl/user-source.js';
import { reflectCount, withDependencies } from './reflection.js';
import type { KernelResource } from './resources.js';

/**
 * Reflection gets some constant expressions wrong in silence, such as an index into an array, and a wrong size would
 * misplace data or leave work undone. So the compiler is asked to confirm each size that is not a plain number.
 */
export async function confirmSizes(
  source: ParsedSource,
  entry: Declaration,
  resources: readonly KernelResource[],
  validate: (module: UserModule) => Promise<unknown>,
): Promise<void> {
  const bound = resources.map(({ declaration }) => declaration.type);
  const named = declarationsUsedBy(source, bound.flat()).filter(({ keyword }) => /^(struct|alias)$/.test(keyword));
  const sizes = [
    ...(attributeOf(entry, 'workgroup_size')?.args ?? []),
    ...[...bound, ...named.map(({ tokens }) => tokens)].flatMap((tokens) => sizesIn(source, tokens)),
  ];
  for (const size of sizes) {
    const expression = codeOf(source, size);
    if (/^\d+[iu]?$/.test(expression)) continue;
    const text = withDependencies(source, `const_assert (${expression}) == ${reflectCount(source, size)};`);
    await validate({ name: source.name, text, edits: [] }).catch((error: unknown) => {
      if (!(error instanceof KilnError) || error.code !== 'shader-error') throw error;
      throw errorAt(source, size[0].index, `cannot work out ${expression}; write it more plainly`);
    });
  }
}

/** The lengths of the arrays in a type, and the arguments of its `@align` and `@size`. */
function sizesIn(source: ParsedSource, tokens: readonly Token[]): Token[][] {
  return tokens.flatMap(({ text }, i) => {
    if (text === 'array' && tokens[i + 1]?.text === '<') return readList(source, tokens, i + 1).args.slice(1);
    return /^(align|size)$/.test(text) && tokens[i - 1]?.text === '@' ? readList(source, tokens, i + 1).args : [];
  });
}
