import { declarationsUsedBy, type ParsedSource } from '../../wgsl/declarations.js';
import type { Token } from '../../wgsl/tokens.js';

// In multiply-adds for each pixel, as kernels state their costs.
const TOKEN_COST = 0.2;
const CALL_COSTS: readonly (readonly [RegExp, number])[] = [
  [/^(a?(sin|cos|tan)h?|atan2|exp2?|log2?|pow)$/, 12],
  [/^(neighbor|textureLoad)$/, 8],
  [/^sample$/, 50],
];
/** A guess that is far too high would cut a GPU's work into needless parts. */
const MOST_COST = 10_000;

/** A guess from the text alone, since plans are made before anything is compiled. Each loop counts for `rounds`. */
export function costOf(source: ParsedSource, pixel: readonly Token[], rounds: number): number {
  const costs = new Map<string, number>();
  for (const { keyword, name, tokens } of declarationsUsedBy(source, pixel)) {
    if (keyword !== 'fn') continue;
    const repeats = [1];
    let [total, next] = [0, 1];
    for (const { text } of tokens.slice(tokens.findIndex((it) => it.text === '{'))) {
      const times = repeats[repeats.length - 1];
      total += times * (costs.get(text) ?? CALL_COSTS.find(([names]) => names.test(text))?.[1] ?? TOKEN_COST);
      if (/^(for|while|loop)$/.test(text)) next = rounds;
      else if (text === '}') repeats.pop();
      else if (text === '{') {
        repeats.push(times * next);
        next = 1;
      }
    }
    costs.set(name, Math.min(total, MOST_COST));
  }
  return Math.ceil(costs.get('pixel') as number);
}
