import { join } from 'node:path';
import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import { writeWholeFile } from '../../node/files.js';
import type { Profile } from '../../plan/profile.js';
import { toTrace } from '../../plan/trace.js';
import type { EngineOptions } from '../../runtime/options.js';
import type { PassOutput } from '../../runtime/pass-outputs.js';
import { withEngine } from '../common.js';
import { describeProfiles } from '../reports/profile-report.js';

export interface InspectionOptions {
  profile?: boolean;
  explain?: boolean;
  trace?: string;
  dump?: string;
}

export const INSPECTION_FLAGS = ['profile', 'explain', 'trace', 'dump'] as const;

export function addInspectionOptions(command: Command): Command {
  return command
    .option('--profile', 'print the timings to stderr')
    .option('--explain', 'print the plan to stderr')
    .option('--trace <file>', 'write host and GPU timelines, for Perfetto')
    .option('--dump <folder>', "save each pass's output");
}

/** Like `withEngine`, and it does what the inspection flags ask for. `profiles` fills where anything is profiled. */
export function withInspectedEngine<T>(
  options: EngineOptions,
  { profile, explain, trace, dump }: InspectionOptions,
  use: (kiln: KilnEngine, profiles: readonly Profile[]) => Promise<T>,
): Promise<T> {
  const profiles: Profile[] = [];
  const run = (onPassOutput?: EngineOptions['onPassOutput']): Promise<T> => {
    const profiling = Boolean(options.profile || profile || trace) && ((it: Profile) => void profiles.push(it));
    return withEngine(
      { ...options, profile: profiling, onPlan: explain ? planPrinter() : undefined, onPassOutput },
      async (kiln) => {
        const result = await use(kiln, profiles);
        if (profile) process.stderr.write(`${describeProfiles(profiles, kiln.description)}\n`);
        if (trace) await writeWholeFile(trace, new TextEncoder().encode(toTrace(profiles)), { overwrite: true });
        return result;
      },
    );
  };
  // An engine of its own saves the dumps, since a request's listener must not wait for another of its requests.
  return dump ? withEngine({ backend: 'cpu' }, (saver) => run(outputSaver(saver, dump))) : run();
}

/** The frames of an animation share one plan, which is printed once. */
function planPrinter(): EngineOptions['onPlan'] {
  let last = '';
  return (plan) => {
    if (`${plan}` !== last) process.stderr.write(`${plan}\n`);
    last = `${plan}`;
  };
}

function outputSaver(saver: KilnEngine, folder: string): (output: PassOutput) => Promise<void> {
  let count = 0;
  return ({ name, pixels, bytes }) => {
    const words = name.replace(/[^\p{L}\p{N}_]+/gu, '-').slice(0, 60);
    const path = join(folder, `${String(++count).padStart(3, '0')}-${words}`);
    return pixels
      ? saver.fromPixels(pixels).save(`${path}.png`)
      : writeWholeFile(`${path}.bin`, bytes, { overwrite: true });
  };
}
