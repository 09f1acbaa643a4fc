import { type ParseErrorCode, visit } from 'jsonc-parser';
import { show } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import { decodeText } from '../core/text.js';
import { invalidRecipe, type Recipe, stepsOfRecipe } from './recipe.js';
import type { Step } from './registry.js';

/** No valid recipe is half as deep. The parser recurses, so there must be some limit. */
const DEEPEST = 32;

const QUOTES = 'names and text go in straight double quotes, and numbers look like 0.5';

/** By the parser's numbers. Their names would bring its whole front file into every page. */
const PROBLEMS: Partial<Record<ParseErrorCode, string>> = {
  3: 'expected a name in double quotes',
  4: 'expected a value',
  5: 'expected a colon',
  6: 'expected a comma',
  7: 'expected }',
  8: 'expected ]',
  9: 'expected nothing more',
  11: 'expected */',
  12: 'expected a closing quote',
};

/**
 * Reads a recipe from its JSON, as text or as a file's bytes. Comments, trailing commas, a byte-order mark and UTF-16
 * are accepted. The steps' parameters are checked when it is applied.
 */
export function parseRecipe(source: string | Uint8Array): Recipe {
  if (typeof source !== 'string' && !ArrayBuffer.isView(source)) {
    throw invalidRecipe(`expected the text or the bytes of a recipe, got ${show(source)}`);
  }
  const text = typeof source === 'string' ? source.replace(/^\uFEFF/, '') : decodeText(bytesOf(source), 'the recipe');
  return { version: 1, steps: stepsOfRecipe(parseJson(text)) as Step[] };
}

/** Unlike `JSON.parse`, it gives the line of a mistake, and refuses a repeated key, of which one would be lost. */
export function parseJson(text: string): unknown {
  // Each open list or object gathers its values, and an object its keys too. The first holds the whole text's value.
  const open = [{ keys: new Set<string>(), values: [] as unknown[] }];
  const innermost = () => open[open.length - 1];
  const fail = (line: number, column: number, problem: string): never => {
    throw invalidRecipe(`line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  const begin = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push({ keys: new Set(), values: [] }) > DEEPEST) fail(line, column, 'the recipe is nested too deeply');
  };
  const end = (make: (keys: string[], values: unknown[]) => unknown) => (): void => {
    const { keys, values } = innermost();
    open.pop();
    innermost().values.push(make([...keys], values));
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end((keys, values) => Object.fromEntries(keys.map((key, i) => [key, values[i]]))),
      onArrayEnd: end((_, values) => values),
      onObjectProperty(key, _offset, _length, line, column) {
        if (innermost().keys.has(key)) fail(line, column, `${show(key)} is given twice`);
        innermost().keys.add(key);
      },
      onLiteralValue: (value) => innermost().values.push(value),
      onError(code, offset, length, line, column) {
        const found = length > 0 ? show(text.slice(offset, offset + length)) : 'the end of the text';
        const problem = PROBLEMS[code];
        fail(line, column, `${problem ?? 'expected JSON'}, got ${found}${problem ? '' : `; ${QUOTES}`}`);
      },
    },
    { allowTrailingComma: true },
  );
  return open[0].values[0];
}
