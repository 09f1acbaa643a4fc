import { Option } from 'commander';
import type { KilnEngine } from '../api/engine.js';
import type { LoadedFile } from '../api/opening.js';
import { loadFile } from '../api/opening.js';
import { BACKEND_CHOICES, type EngineOptions } from '../api/options.js';
import { KilnError } from '../core/errors.js';
import { parseDecimal } from '../core/text.js';
import { readWholeStream } from '../node/files.js';
import { createEngine } from '../node/index.js';
import { report, UsageError } from './terminal.js';

/** In place of a path, it means stdin or stdout. */
export const STANDARD_STREAM = '-';

export function backendOption(): Option {
  return new Option('--backend <name>', 'where to compute').choices(BACKEND_CHOICES).default('auto');
}

export async function withEngine<T>(options: EngineOptions, use: (kiln: KilnEngine) => Promise<T>): Promise<T> {
  const kiln = await createEngine({ onWarning: report, ...options });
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

/** A flag's text as a number or, where it is none, unchanged, so that the error can show what was typed. */
export function numberOrText(text: string): number | string {
  const value = parseDecimal(text);
  return Number.isNaN(value) ? text : value;
}
