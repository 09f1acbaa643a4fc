import type { Command, Option } from 'commander';
import type { KilnEngine } from '../api/engine.js';
import { startEngine } from '../api/start-engine.js';
import { nodePlatform } from '../node/platform.js';
import { BACKEND_CHOICES, type EngineOptions } from '../runtime/options.js';
import { choiceOption, numberIn, numberOrText } from './flags/values.js';
import { report } from './terminal.js';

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
