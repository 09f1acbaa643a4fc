import { withoutComments } from './names.js';
import { constantValue } from './uniforms.js';

const MARKED_LOOP = /@unroll for \(var (\w+) = 0; \1 < (\w+); \1\+\+\) {/g;
/** Longer code takes too long to compile, so the outer loops of a large nest stay loops. */
const LONGEST_UNROLLED = 24_000;

/**
 * Writes out each `@unroll for (var i = 0; i < COUNT; i++) { … }`, since WGSL cannot ask a driver to. With its indices
 * known, an array lives in registers. The body must not `break` or `continue`.
 */
export function unrollLoops(source: string): string {
  let code = withoutComments(source).replace(/ +$/gm, '');
  // From the last to the first, so that inner loops go before the loops round them.
  for (const { 0: header, 1: name, 2: count, index } of [...code.matchAll(MARKED_LOOP)].reverse()) {
    const end = closingBrace(code, index + header.length);
    const body = code.slice(index + header.length, end);
    const times = constantValue(count, code);
    if (times * body.length > LONGEST_UNROLLED) continue;
    const copies = Array.from({ length: times }, (_, i) => `{ let ${name} = ${i};${body}}`);
    code = code.slice(0, index) + copies.join('\n') + code.slice(end + 1);
  }
  return keepLoops(code);
}

/** Removes the marks. Software drivers run loops as fast as straight code, and compile them far sooner. */
export function keepLoops(source: string): string {
  return source.replaceAll('@unroll ', '');
}

function closingBrace(code: string, start: number): number {
  for (let i = start, depth = 1; i < code.length; i++) {
    if (code[i] === '{') depth++;
    else if (code[i] === '}' && --depth === 0) return i;
  }
  throw new Error('an unrolled loop has no closing brace');
}
