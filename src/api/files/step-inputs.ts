import type { ApplyOptions, InputInfo } from '../../operations/recipe.js';
import type { KilnEngine } from '../engine.js';
import type { OpenOptions } from './opening.js';

/** An input that steps name, and the file that the caller gave for it. */
export interface InputFile extends InputInfo {
  readonly path: string;
}

/** Opens each file as its kind, ready for `apply`. */
export async function openInputs(
  kiln: KilnEngine,
  files: readonly InputFile[],
  options?: OpenOptions,
): Promise<ApplyOptions['inputs']> {
  const entries = [];
  for (const { name, kind, path } of files) {
    entries.push([name, await (kind === 'lut' ? kiln.openLut(path) : kiln.open(path, options))]);
  }
  return Object.fromEntries(entries);
}
