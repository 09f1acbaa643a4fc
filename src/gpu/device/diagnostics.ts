// Reads a compiler's first error. Tint gives its reason and place as WebGPU asks. Naga, in Firefox and Deno, places a
// type error at its function, and draws the expression and the reason below the message's first line.
import { reasonOf } from '../../core/errors.js';

export interface Diagnostic {
  readonly reason: string;
  /** In the code that was compiled. */
  readonly offset: number;
}

const NAGA_PREFIX = /^Shader ('.*' parsing|validation) error: /;
/** A numbered line of the source, over carets that mark an expression in it. */
const NAGA_EXPRESSION = /^( *(\d+) │.*)\n(.*?)\^+ naga::ir::Expression/m;
const NAGA_NOTE = /^ *= (?!note: |.* is invalid$)(.*)/gm;
const NAGA_SCALAR = /(?:Scalar\()?Scalar \{ kind: ([FSU])\w+, width: (\d) \}(?:\)(?=\)))?/g;

export async function firstErrorOf(module: GPUShaderModule | undefined, code: string): Promise<Diagnostic | undefined> {
  const error = (await module?.getCompilationInfo())?.messages.find(({ type }) => type === 'error');
  if (!error) return undefined;
  const { message } = error;
  if (!NAGA_PREFIX.test(reasonOf(message))) return { reason: reasonOf(message), offset: error.offset };
  const notes = Array.from(message.matchAll(NAGA_NOTE), ([, note]) => note.replace(NAGA_SCALAR, nameOfScalar));
  const reason = [reasonOf(message).replace(NAGA_PREFIX, ''), ...notes].join(': ');
  return { reason, offset: offsetOfExpression(message, code) ?? error.offset };
}

function nameOfScalar(_match: string, kind: string, bytes: string): string {
  return `${{ F: 'f', S: 'i', U: 'u' }[kind]}${8 * Number(bytes)}`;
}

function offsetOfExpression(message: string, code: string): number | undefined {
  const [, drawn, number, beforeCarets] = NAGA_EXPRESSION.exec(message) ?? [];
  if (!drawn) return undefined;
  const lines = code.split('\n', Number(number));
  const line = lines[lines.length - 1].trimEnd();
  // Counted from the line's end, since the drawing widens the tabs at its start.
  const column = Math.max(0, line.length - (drawn.trimEnd().length - beforeCarets.length));
  return lines.slice(0, -1).reduce((offset, { length }) => offset + length + 1, column);
}
