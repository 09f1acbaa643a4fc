// What the commands that take many files have in common.
import type { Command } from 'commander';
import { isPattern } from '../../batch/output-pattern.js';
import { isFolder, isGlob } from '../../batch/paths.js';
import { existsSync } from '../../node/fs.js';
import { STANDARD_STREAM } from '../common.js';
import { UsageError } from '../terminal.js';

export interface BatchFlags {
  output: string;
  overwrite?: boolean;
  resume?: boolean;
  dryRun?: boolean;
  json?: boolean;
  queue?: string;
}

export function addBatchFlags(command: Command): Command {
  return command
    .option('--resume', 'skip what is done, and redo what has changed')
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--json', 'print a line of JSON for each file, and one for the summary');
}

/** It refuses paths that are empty, and a batch that has stdin or stdout in it. */
export function isBatch(inputs: readonly string[], { output, resume, dryRun, json, queue }: BatchFlags): boolean {
  if (inputs.includes('') || output === '') throw new UsageError('expected a path, got ""');
  const [input, ...others] = inputs;
  const isAsked = others.length > 0 || resume || dryRun || json || queue !== undefined || isPattern(output);
  if (!isAsked && !isFolder(input) && !(isGlob(input) && !existsSync(input))) return false;
  if (![...inputs, output].includes(STANDARD_STREAM)) return true;
  throw new UsageError('stdin and stdout carry one picture, and cannot be part of a batch');
}
