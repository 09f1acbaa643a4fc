import type { Command, Option } from 'commander';
import type { KilnEngine } from '../api/engine.js';
import { loadFile } from '../api/files/opening.js';
import { startEngine } from '../api/start-engine.js';
import { KilnError } from '../core/errors.js';
import { readWholeStream } from '../node/files.js';
import { nodePlatform } from '../node/platform.js';
import type { LoadedFile } from '../runtime/codecs.js';
import { BACKEND_CHOICES, type EngineOptions } from '../runtime/options.js';
import { choiceOption, numberIn, numberOrText } from './flags/values.js';
import { report, UsageError } from './terminal.js';

/** In place of a path, it means stdin or stdout. */
export const STANDARD_STREAM = '-';

export function backendOption(): Option {
  return choiceOption('--backend <name>', 'where to compute', BACKEND_CHOICES).default('auto');
}

export async function withEngine<T>(options: EngineOptions, use: (kiln: KilnEngine) => Promise<T>): Promise<T> {
  const kiln = await startEngine(nodePlatform, { onWarning: report, ...options });
  try {
    return await use(kiln);
  } finally {
    await kiln.dispose();
  }
}

export async function loadInput(kiln: KilnEngine, path: string): Promise<LoadedFile> {
  if (path !== STANDARD_STREAM) return loadFile(kiln.session, 'open', path);
  if (process.stdin.isTTY) throw new UsageError('expected an image on stdin, got a terminal');
  const bytes = await readWholeStream(process.stdin, 'stdin', kiln.session.settings.maxFileBytes);
  if (bytes.length === 0) throw new KilnError('damaged-file', 'stdin is empty: expected an image');
  return { bytes, name: 'stdin' };
}

export function addLimitFlags(command: Command): Command {
  return command
    .option('--max-pixels <count>', 'the largest image to accept', numberOrText)
    .option('--max-file-bytes <count>', 'the largest file to open', numberOrText)
    .option('--max-steps <count>', 'the longest recipe to accept', numberOrText)
    .option('--max-radius <pixels>', 'how far any filter may read', numberIn('px'));
}

export function addConcurrencyFlags(command: Command): Command {
  return command
    .option('--concurrency <count>', 'files under way at once (default: the cores, and two more)', numberOrText)
    .option('--memory-budget <bytes>', 'for the files under way, such as 500M or 2G', bytesOrText);
}

function bytesOrText(text: string): number | string {
  const [, count, unit] = /^([\d.]+) ?([kmgt])(i?b)?$/i.exec(text) ?? [];
  return unit ? Math.round(Number(count) * 1024 ** (1 + 'kmgt'.indexOf(unit.toLowerCase()))) : numberOrText(text);
}

/** The first Ctrl-C or SIGTERM aborts the signal. A second one ends the process at once. */
export async function withStopSignal<T>(use: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = (): void => void process.off('SIGINT', stop).off('SIGTERM', stop);
  const stop = (): void => {
    stopListening();
    controller.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    return await use(controller.signal);
  } finally {
    stopListening();
  }
}
