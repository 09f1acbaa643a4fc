import type { Command } from 'commander';
import type { OpenAnimationOptions } from '../../api/animation/opening.js';
import { COLOR_SPACES } from '../../core/color-spaces.js';
import { choiceOption, numberOrText } from './values.js';

export type ReadingFlags = Omit<OpenAnimationOptions, 'signal'>;

/** The flags of every command that opens files. */
export function addReadingFlags(command: Command): Command {
  return command
    .addOption(
      choiceOption('--color-space <name>', "what to convert the input to, or keep for the file's own (default: srgb)", [
        ...COLOR_SPACES,
        'keep',
      ]),
    )
    .option('--partial', 'open what there is of a damaged picture, with a warning')
    .option('--strict', 'fail on a damaged animation, and not just warn')
    .option('--max-total-pixels <count>', 'the most pixels to accept in all frames together', numberOrText);
}
