import { Command, CommanderError } from 'commander';
import { KilnError, reasonOf } from '../core/errors.js';
import version from '../generated/version.js';
import { addAnimate } from './commands/animate.js';
import { addApply } from './commands/apply.js';
import { addDevices } from './commands/devices.js';
import { addDoctor } from './commands/doctor.js';
import { addFrames } from './commands/frames.js';
import { addInfo } from './commands/info.js';
import { addOps } from './commands/ops.js';
import { addPlay } from './commands/play.js';
import { addRegions } from './commands/regions.js';
import { addScan } from './commands/scan.js';
import { addScene } from './commands/scene.js';
import { addText } from './commands/text.js';
import { addWorker } from './commands/worker.js';
import { withBareFlagClosed } from './flags/encoding.js';
import { loadPluginsOf, NO_PLUGINS, type Plugins } from './flags/plugin-flag.js';
import { suggestFlag, withNegativeValuesJoined } from './flags/step-flags.js';
import type { HeadStart } from './head-start.js';
import { closeStdin } from './io/input.js';
import { ExitCode, outliveClosedPipes, report, UsageError } from './terminal.js';

const COMMANDS = [
  addWorker,
  addFrames,
  addAnimate,
  addRegions,
  addScan,
  addText,
  addScene,
  addPlay,
  addInfo,
  addOps,
  addDevices,
  addDoctor,
];

const USAGE_CODES = new Set<KilnError['code']>([
  'invalid-parameter',
  'unknown-operation',
  'invalid-operation',
  'invalid-recipe',
]);

/** Runs one command line, and gives its exit code. */
export async function runProgram(args: readonly string[], headStart?: HeadStart): Promise<number> {
  outliveClosedPipes();
  try {
    const words = withBareFlagClosed(args);
    const plugins = await loadPluginsOf(words, () => makeProgram(NO_PLUGINS));
    await makeProgram(plugins, headStart).parseAsync(withNegativeValuesJoined(words, plugins.table), { from: 'user' });
    return Number(process.exitCode ?? ExitCode.done);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? ExitCode.done : ExitCode.badUsage;
    const code = error instanceof KilnError ? error.code : undefined;
    report(code === 'file-exists' ? `${reasonOf(error)}; add --overwrite to replace it` : (error as Error).message);
    return error instanceof UsageError || (code && USAGE_CODES.has(code)) ? ExitCode.badUsage : ExitCode.failed;
  } finally {
    closeStdin();
  }
}

function makeProgram(plugins: Plugins, headStart?: HeadStart): Command {
  const program = new Command('kiln')
    .description('Image processing and compute, on the GPU where there is one.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (message) => report(rephrase(message, plugins)) });
  addApply(program, plugins, headStart);
  for (const add of COMMANDS) add(program, plugins);
  return program;
}

/** Puts commander's message on one line. It suggests no hidden flags, which the operations are. */
function rephrase(message: string, { table }: Plugins): string {
  const line = message
    .trim()
    .replace(/^error: /, '')
    .replace(/\n\(Did you mean (.*)\)/, '; did you mean $1');
  const flag = /^unknown option '(--[^'=]*)[^']*'/.exec(line);
  const operation = flag && suggestFlag(table, flag[1]);
  if (operation && operation === flag[1])
    return `${operation} is a step, which only "kiln apply" and "kiln regions" take`;
  if (flag && /\.[a-z]/i.test(flag[1]) && !operation?.includes('.')) {
    return `${flag[0]}; a step with a dot in its name is for "kiln apply", with the --plugin that has it`;
  }
  return operation ? `${flag[0]}; did you mean ${operation}?` : line;
}
