import type { BatchProgress, BatchSummary, FailedFile } from '../../batch/run.js';
import { print, printable, printJson, report, withoutPasswords } from '../terminal.js';
import { barOf, duration, type Terminal } from './progress-bar.js';

export interface Reporter {
  progress(progress: BatchProgress): void;
  finish(summary: BatchSummary, wasStopped: boolean): void;
}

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
export function progressBar(terminal?: Terminal, now?: () => number): Reporter['progress'] {
  const draw = barOf('files', terminal, now);
  let [done, failed] = [0, 0];
  return ({ status, finished, total }) => {
    if (status === 'done') done++;
    if (status === 'failed') failed++;
    draw({ finished, total, done, failed });
  };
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
