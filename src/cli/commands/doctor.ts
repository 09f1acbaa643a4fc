import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import { KilnError, reasonOf } from '../../core/errors.js';
import type { Pixels } from '../../core/pixels.js';
import { nodePlatform } from '../../node/platform.js';
import type { Step } from '../../operations/registry.js';
import { landscape } from '../../samples/landscape.js';
import { withEngine } from '../common.js';
import { ExitCode, print, table } from '../terminal.js';

/** A step for each kind of kernel, and how many levels apart the backends may be on it. */
const CHECKS: readonly { step: Step; within: number }[] = [
  { step: { op: 'saturate', amount: 1.4 }, within: 1 },
  { step: { op: 'gaussianBlur', sigma: 3 }, within: 1 },
  { step: { op: 'gaussianBlur', sigma: 20 }, within: 1 },
  { step: { op: 'boxBlur', radius: 5 }, within: 1 },
  { step: { op: 'convolve', kernel: [[-1, 3, -1]] }, within: 1 },
  { step: { op: 'equalize' }, within: 0 },
];

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the backends against each other, and say how to get a GPU working')
    .action(doctor);
}

async function doctor(): Promise<void> {
  const sample = landscape(643, 401);
  const runChecks = (kiln: KilnEngine): Promise<Pixels[]> => {
    const image = kiln.fromPixels(sample);
    return Promise.all(CHECKS.map(({ step }) => image.apply([step]).pixels()));
  };

  const expected = await withEngine({ backend: 'cpu' }, async (kiln) => {
    const results = await runChecks(kiln);
    print(`cpu: ${kiln.description}: works`);
    const reopened = await kiln.open(await kiln.fromPixels(sample).encode('png'));
    verdict('files: a PNG is written and read back', largestDifference(await reopened.pixels(), sample) === 0);
    return results;
  });

  try {
    await withEngine({ backend: 'gpu' }, async (kiln) => {
      const differences = (await runChecks(kiln)).map((pixels, i) => largestDifference(pixels, expected[i]));
      verdict(
        `gpu: ${kiln.description} agrees with the cpu`,
        differences.every((it, i) => it <= CHECKS[i].within),
      );
      print(
        table(CHECKS.map(({ step }, i) => [`  ${JSON.stringify(step)}`, `${differences[i]} of 255 apart at most`])),
      );
      if (kiln.description.endsWith('(software)'))
        print(`A software adapter is slower than the cpu. ${await nodePlatform.gpuAdvice()}`);
    });
  } catch (error) {
    if (error instanceof KilnError && error.code === 'no-gpu')
      print(`gpu: none, so Kiln uses the cpu. ${await nodePlatform.gpuAdvice()}`);
    else verdict(`gpu: runs the checks (${reasonOf(error)})`, false);
  }
}

function verdict(claim: string, holds: boolean): void {
  print(`${claim}: ${holds ? 'yes' : 'NO'}`);
  if (!holds) process.exitCode = ExitCode.failed;
}

function largestDifference({ data: a }: Pixels, { data: b }: Pixels): number {
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}
