import type { Command } from 'commander';
import type { OpenVideoOptions } from '../../api/video/options.js';
import { COLOR_SPACES } from '../../core/color-spaces.js';
import { choiceOption, numberIn, numberOrText } from './values.js';

export type ReadingFlags = Omit<OpenVideoOptions, 'signal'>;

/** The flags of every command that opens files. */
export function addReadingFlags(command: Command): Command {
  command
    .addOption(
      choiceOption('--color-space <name>', "what to convert the input to, or keep for the file's own (default: srgb)", [
        ...COLOR_SPACES,
        'keep',
      ]),
    )
    .option('--partial', 'open what there is of a damaged picture or video, with a warning')
    .option('--strict', 'fail on a damaged animation, and not just warn');
  return addLengthFlags(command);
}

export function addLengthFlags(command: Command): Command {
  return command
    .option('--max-total-pixels <count>', 'the most pixels to accept in all frames together', numberOrText)
    .option('--max-duration-ms <ms>', 'the longest video to accept (default: 24 hours)', numberIn('ms'));
}
