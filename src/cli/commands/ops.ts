import type { Command } from 'commander';
import { describeOperations, type OperationInfo } from '../../operations/descriptions.js';
import { operationNamed } from '../../operations/registry.js';
import { type Plugins, pluginOption } from '../flags/plugin-flag.js';
import { flagOf } from '../flags/step-flags.js';
import { print, printJson } from '../terminal.js';

export function addOps(program: Command, { table }: Plugins): void {
  program
    .command('ops')
    .description('list the operations and their parameters')
    .argument('[name]', 'show this one alone, with its formula')
    .option('--json', 'print JSON')
    .addOption(pluginOption())
    .action((typed: string | undefined, { json }: { json?: boolean }) => {
      const all = describeOperations(table);
      const wanted = all.find(({ name }) => flagOf(name) === `--${typed}`)?.name ?? typed;
      if (wanted) operationNamed(table, wanted);
      const operations = all.filter(({ name }) => !wanted || name === wanted);
      if (json) printJson(operations);
      else
        print(operations.flatMap((it) => [describe(it), ...(wanted && it.details ? [it.details] : [])]).join('\n\n'));
    });
}

function describe({ name, summary, parameters, bare }: OperationInfo): string {
  const lines = Object.entries(parameters).map(([key, { expected, doc, required, default: fallback }]) => {
    const shown = typeof fallback === 'string' ? fallback : JSON.stringify(fallback);
    const need = required ? '' : fallback === undefined ? '; optional' : `; default ${shown}`;
    return `    ${key}: ${expected}${need}. ${doc}`.trimEnd();
  });
  return [`${flagOf(name)}${bare ? ` <${bare}>` : ''}`, `  ${summary}`, ...lines].join('\n');
}
