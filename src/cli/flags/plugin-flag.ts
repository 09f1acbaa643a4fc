import { type Command, Option } from 'commander';
import type { OperationLike } from '../../operations/custom.js';
import { BUILT_IN_OPERATIONS, type OperationTable } from '../../operations/registry.js';
import { UsageError } from '../terminal.js';

/** What the `--plugin` flags of a command line have loaded. */
export interface Plugins {
  /** For an engine. */
  readonly operations: readonly OperationLike[];
  /** The same once they are checked, with the built-in ones. */
  readonly table: OperationTable;
}

const FLAG = '--plugin';

export const NO_PLUGINS: Plugins = { operations: [], table: BUILT_IN_OPERATIONS };

export function pluginOption(): Option {
  return new Option(`${FLAG} <file>`, 'a module with operations of your own; one flag for each').argParser(
    (file, files: string[] = []) => {
      if (file === '') throw new UsageError(`${FLAG}: expected a file, got ""`);
      return [...files, file];
    },
  );
}

/**
 * Plugins bring flags, so they load before the command line is parsed in earnest. A program without them reads it first,
 * since only the parser can tell `--plugin` from the value of another flag, which must never be run as code.
 */
export async function loadPluginsOf(args: readonly string[], plainProgram: () => Command): Promise<Plugins> {
  if (!args.some((word) => word.startsWith(FLAG))) return NO_PLUGINS;
  const [name, ...words] = args[0] === 'help' ? args.slice(1) : args;
  const command = plainProgram().commands.find((it) => it.name() === name);
  command?.parseOptions(words);
  const { loadPluginsHere } = await import('../../batch/plugins/this-copy.js');
  const operations = await loadPluginsHere(command?.opts().plugin ?? []);
  return { operations, table: (await import('../../api/custom/operation-table.js')).tableWith(operations) };
}
