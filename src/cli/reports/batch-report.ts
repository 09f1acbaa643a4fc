import type { BatchProgress, BatchSummary, FailedFile } from '../../batch/run.js';
import { CLEAR_LINE, print, printable, printJson, report, withoutPasswords } from '../terminal.js';

export interface Reporter {
  progress(progress: BatchProgress): void;
  finish(summary: BatchSummary, wasStopped: boolean): void;
}

const BAR_CELLS = 24;
const REDRAW_MS = 100;

export function reporterFor({ json, dryRun }: { json?: boolean; dryRun?: boolean }): Reporter {
  if (json) return { progress: printProgressJson, finish: printSummaryJson };
  return {
    progress: dryRun ? printPlanLine : process.stderr.isTTY ? progressBar() : reportLine,
    finish: reportSummary,
  };
}

function printProgressJson({ status, finished, total, ...file }: BatchProgress): void {
  printJson({ type: 'file', status, ...fileData(file), finished, total });
}

function printSummaryJson({ failed, elapsedMs, ...counts }: BatchSummary, stopped: boolean): void {
  printJson({ type: 'summary', ...counts, failed: failed.map(fileData), stopped, elapsedMs: Math.round(elapsedMs) });
}

function fileData({ input, output, error }: Pick<BatchProgress, keyof FailedFile>): object {
  const message = error && withoutPasswords(error.message);
  return { input: withoutPasswords(input), output, error: error && { code: error.code, message } };
}

function printPlanLine({ status, input, output }: BatchProgress): void {
  if (status !== 'failed') print(printable(`${input} → ${output}${status === 'skipped' ? ' (done already)' : ''}`));
}

function reportLine({ status, input, output, finished, total }: BatchProgress): void {
  if (status !== 'skipped') report(`${finished}/${total} ${input} ${status === 'done' ? `→ ${output}` : 'failed'}`);
}

/** Skipped files take no time, so they do not count towards the rate. */
export function progressBar(
  terminal: Pick<NodeJS.WriteStream, 'write' | 'columns'> = process.stderr,
  now: () => number = () => performance.now(),
): Reporter['progress'] {
  const started = now();
  let [done, failed, drawn] = [0, 0, Number.NEGATIVE_INFINITY];
  return ({ status, finished, total }) => {
    if (status === 'done') done++;
    if (status === 'failed') failed++;
    if (now() - drawn < REDRAW_MS && finished < total) return;
    drawn = now();
    const rate = (1000 * done) / (drawn - started);
    const parts = [
      `${'█'.repeat(Math.floor((BAR_CELLS * finished) / total)).padEnd(BAR_CELLS, '░')} ${finished}/${total}`,
      ...(done > 0 ? [`${Number(rate.toPrecision(3))} files/s`, `${duration((total - finished) / rate)} left`] : []),
      ...(failed > 0 ? [`${failed} failed`] : []),
    ];
    terminal.write(CLEAR_LINE + parts.join(', ').slice(0, (terminal.columns || 80) - 1));
  };
}

function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function reportSummary(summary: BatchSummary, wasStopped: boolean): void {
  const { total, done, skipped, planned, failed, ignored, elapsedMs } = summary;
  for (const failure of failed) report(describeFailure(failure));
  const counts = [
    planned > 0 ? `${planned} to do` : `${done} done`,
    skipped > 0 && `${skipped} done already`,
    failed.length > 0 && `${failed.length} failed`,
    wasStopped && `${total - done - skipped - failed.length} left`,
    ignored > 0 && `${ignored} other file${ignored === 1 ? '' : 's'} ignored`,
  ].filter(Boolean);
  const time = done > 0 ? ` in ${duration(elapsedMs / 1000)}` : '';
  report(wasStopped ? `stopped: ${counts.join(', ')}; add --resume to go on` : counts.join(', ') + time);
}

function describeFailure({ input, error: { code, message } }: FailedFile): string {
  const advice = code === 'file-exists' ? '; add --overwrite to replace it, or --resume to skip what is done' : '';
  return `${message.includes(input) ? '' : `${input}: `}${message}${advice}`;
}
