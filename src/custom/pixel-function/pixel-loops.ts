import { declarationOf, type ParsedSource } from '../../wgsl/declarations.js';

// Both are for tokens with one space between them.
const COUNTING = /\bfor \( var (\w+) (?:: \w+ )?= (?:- )?(\w+) ; \1 < (?:= )?(\w+) ; \1 \+ \+ \)/g;
const changesTo = (name: string): RegExp =>
  new RegExp(`(?<!var )\\b${name} (?:- -|(?:[-+*/%&|^] |< < |> > )?= (?!=))|& ${name}\\b`);

/** Whether a pixel may decide how long a loop runs. It is false only where all count between numbers or parameters. */
export function loopsByPixel(source: ParsedSource): boolean {
  const code = source.tokens.map(({ text }) => text).join(' ');
  const isFixed = (bound: string): boolean => {
    const { keyword, template } = declarationOf(source, bound) ?? {};
    return /^\d/.test(bound) || keyword === 'const' || template?.[0]?.text === 'uniform';
  };
  const others = code.replace(COUNTING, (loop, name: string, first: string, last: string) =>
    isFixed(first) && isFixed(last) && !changesTo(name).test(code) ? '' : loop,
  );
  return /\b(for|while|loop)\b/.test(others);
}
