import { KilnError } from '../../core/errors.js';
import {
  attributeOf,
  codeOf,
  type Declaration,
  declarationsUsedBy,
  type ParsedSource,
  readList,
} from '../../wgsl/declarations.js';
import type { Token } from '../../wgsl/tokens.js';
import { errorAt, type UserModule } from '../../wgsl/user-source.js';
import { reflectCount } from './reflection.js';
import type { KernelResource } from './resources.js';

/**
 * A wrong size would misplace data or leave work undone, and a compiler may round a float otherwise than Kiln does.
 * So the compiler is asked to confirm each size that is not a plain number.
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
    const text = `${constantsUsedBy(source, size)}\nconst_assert (${expression}) == ${reflectCount(source, size)};`;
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

/** The declarations that an expression depends on. An assertion cannot see an override, so each becomes a constant. */
function constantsUsedBy(source: ParsedSource, expression: readonly Token[]): string {
  const used = declarationsUsedBy(source, expression).filter(({ keyword }) =>
    /^(struct|alias|const|override)$/.test(keyword),
  );
  return used.map(({ tokens }) => codeOf(source, tokens).replace(/^override/, 'const')).join('\n');
}
