import { join, relative } from 'node:path';
import { runBatch } from '../../src/batch/index.ts';
import { engineFor } from '../support/engines.js';

export const kiln = await engineFor('cpu');

/** Runs a batch whose paths start from `folder`. The summary gains the `reports`, as `status input output`. */
export async function runIn(folder, files, { output = 'out/{dir}/{name}.ppm', ...options } = {}) {
  const reports = [];
  const short = (path) => path && relative(folder, path).replaceAll('\\', '/');
  const summary = await runBatch(
    kiln,
    [files].flat().map((file) => join(folder, file)),
    {
      output: output.startsWith('{dir}') ? output : join(folder, output),
      onProgress: ({ status, input, output, error }) =>
        reports.push(`${status} ${short(input)} ${error?.code ?? short(output)}`),
      ...options,
    },
  );
  return { ...summary, reports: reports.sort() };
}
