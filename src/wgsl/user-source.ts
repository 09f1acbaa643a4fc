import { KilnError, type KilnErrorCode } from '../core/errors.js';

/** WGSL as a user wrote it, and the file name or label that errors give it. */
export interface UserSource {
  readonly name: string;
  readonly text: string;
  /** What the text was made from, by that module's edits. Errors are shown in it. */
  readonly origin?: UserModule;
}

/** Replaces the text from `start` up to `end`. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * A user's text, with the few edits that make it a module of its own. It is compiled before any shader that contains
 * it, so that an error has the user's names and places whatever the linker did, and Kiln's own names are out of reach.
 */
export interface UserModule extends UserSource {
  readonly edits: readonly Edit[];
}

/** The edits must not overlap. Those at one place are made in the order given. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let edited = '';
  let copied = 0;
  for (const edit of inOrder(edits)) {
    edited += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return edited + text.slice(copied);
}

/** Where a place in the edited text lay before the edits. */
export function offsetBeforeEdits(offset: number, edits: readonly Edit[]): number {
  let growth = 0;
  for (const { start, end, text } of inOrder(edits)) {
    if (offset < start + growth) break;
    if (offset < start + growth + text.length) return start;
    growth += text.length - (end - start);
  }
  return offset - growth;
}

function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

const LONGEST_EXCERPT = 120;

/** An error in the form that editors follow, `name:line:column: message`, over the line itself and a caret. */
export function errorAt(
  { name, text, origin }: UserSource,
  offset: number,
  message: string,
  code: KilnErrorCode = 'shader-error',
): KilnError {
  if (origin) return errorAt(origin, offsetBeforeEdits(offset, origin.edits), message, code);
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const column = lines[lines.length - 1].length;
  const before = lines[lines.length - 1].slice(-LONGEST_EXCERPT);
  const [after] = text.slice(offset, offset + LONGEST_EXCERPT).split(/[\r\n]/);
  // A control character in a comment must not reach a terminal.
  const excerpt = (before + after).replace(/\p{Cc}/gu, ' ');
  return new KilnError(
    code,
    `${name}:${lines.length}:${column + 1}: ${message}\n  ${excerpt}\n  ${' '.repeat(before.length)}^`,
  );
}
