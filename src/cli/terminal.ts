import { ignore } from '../core/async/promises.js';
import { reasonOf } from '../core/errors.js';

export const ExitCode = { done: 0, failed: 1, badUsage: 2, interrupted: 130 } as const;

/** Takes away a progress bar. */
export const CLEAR_LINE = '\r\x1b[K';

/** A command line that cannot be carried out as it is written. */
export class UsageError extends Error {}

/** File names and contents must not steer the terminal. A lone surrogate is a name's byte that is not UTF-8. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}]/gu, (it) => `\\x${(it.charCodeAt(0) & 0xff).toString(16).padStart(2, '0')}`);
}

/** One line on stderr, which leaves stdout to the results. A shader's error keeps its excerpt and caret below that. */
export function report(message: string): void {
  const [, text = message, ...excerpt] = /^(.*)\n( {2}[^\n]*)\n( +\^)$/s.exec(message) ?? [];
  const lines = [text, ...excerpt].map((line) => printable(withoutPasswords(line)));
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}kiln: ${lines.join('\n')}\n`);
}

/** A reader that has seen enough, such as head, closes its pipe. The work goes on, and its exit code still counts. */
export function outliveClosedPipes(): void {
  process.stderr.on('error', ignore);
  process.stdout.on('error', ignore).once('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    report(`cannot write to stdout: ${reasonOf(error)}`);
    process.once('exit', () => (process.exitCode ||= ExitCode.failed));
  });
}

/** A URL can turn up in any message, through a mistyped flag for one. */
export function withoutPasswords(text: string): string {
  return text.replace(/(rediss?:\/+).*@/gis, '$1').replace(/([?&]password=)\S*/gi, '$1…');
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(
    JSON.stringify(value, (_, member) => (ArrayBuffer.isView(member) ? Array.from(member as Uint32Array) : member)),
  );
}

/** Lines up columns. Those whose numbers are in `rightAligned` end in line, and the others start in line. */
export function table(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string {
  const widthOf = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = Array.from({ length: rows.reduce((most, row) => Math.max(most, row.length), 0) }, (_, i) =>
    widthOf(i),
  );
  const pad = (cell: string, i: number): string =>
    rightAligned.includes(i) ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
