import { UsageError } from '../terminal.js';

/** How a flag's keys are written, as the source of a pattern, and what each one stands for. */
export interface Keys {
  readonly pattern: string;
  /** The key of a first value that is written without one. */
  readonly bare?: string;
  /** The first value never has a key, even if it holds a `=`. */
  readonly startsBare?: boolean;
  normalise?(written: string): string;
}

/**
 * Reads `key=value,key=value`, where the first key may be left out. A comma starts a pair only in front of a key, so
 * values may hold commas. A bare value that the flag does not take comes back under `undefined`.
 */
export function parsePairs(flag: string, text: string, keys: Keys): Map<string | undefined, string> {
  const pairs = new Map<string | undefined, string>();
  const parts = text === '' ? [] : text.split(new RegExp(`,\\s*(?=${keys.pattern}=)`, 'u'));
  for (const [i, part] of parts.entries()) {
    const written = i === 0 && keys.startsBare ? undefined : new RegExp(`^${keys.pattern}(?==)`, 'u').exec(part)?.[0];
    const key = written === undefined ? keys.bare : (keys.normalise?.(written) ?? written);
    if (pairs.has(key)) throw new UsageError(`${flag}: ${key} is given twice`);
    pairs.set(key, written === undefined ? part : part.slice(written.length + 1));
  }
  return pairs;
}
