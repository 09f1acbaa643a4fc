import { Parameter } from '../core/parameters.js';

/** A whole number from a short list. `choices` has them as text, as a control shows them. */
export function integerAmong<Value extends number>(choices: readonly string[], doc = ''): Parameter<Value> {
  return new Parameter({ kind: 'integer', doc, expected: choices.join(' or '), choices }, (input) =>
    Number.isInteger(input) && choices.includes(`${input}`) ? (input as Value) : undefined,
  );
}
