import type { Command } from 'commander';
import type { KilnAnimation } from '../../api/animation/animation.js';
import type { OpenAnimationOptions } from '../../api/animation/opening.js';
import type { CodedStep } from '../../batch/instructions.js';
import { COLOR_SPACES } from '../../core/color-spaces.js';
import { locateErrors, show } from '../../core/errors.js';
import { listOperations, type OperationInfo } from '../../operations/registry.js';
import { UsageError } from '../terminal.js';
import { stepOf } from './step-flags.js';
import { choiceOption, numberIn, numberOrText } from './values.js';

export interface AnimationFlags
  extends Pick<OpenAnimationOptions, 'strict' | 'maxTotalPixels' | 'colorSpace' | 'partial'> {
  repeats?: number;
}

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

export function addRepeatsFlag(command: Command, byDefault: string): Command {
  const parse = (text: string): unknown =>
    text.toLowerCase() === 'forever' ? Number.POSITIVE_INFINITY : numberOrText(text);
  return command.option('--repeats <count|forever>', `plays after the first (default: ${byDefault})`, parse);
}

/** Adds the flags for animations to `apply`. `found` is called with each step, in the order of the command line. */
export function addAnimationFlags(command: Command, found: (step: CodedStep) => void): void {
  const addStep = (
    flags: string,
    doc: string,
    edit: (animation: KilnAnimation, text: string) => KilnAnimation,
  ): void => {
    const [flag] = flags.split(' ');
    command.option(flags, doc).on(`option:${flag.slice(2)}`, (text?: string | null) => {
      const transform = { edit: (animation: KilnAnimation) => locateErrors(flag, () => edit(animation, text ?? '')) };
      found({ name: flag, identity: text ?? '', transform });
    });
  };
  addStep('--frames <start:end>', 'keep the frames from start up to end, counted from 0', (animation, text) =>
    animation.trim(...parseRange(text)),
  );
  addStep('--reverse', 'play backwards', (animation) => animation.reverse());
  addStep('--speed <factor>', 'play this many times as fast', (animation, text) =>
    animation.speed(numberIn('factor')(text) as number),
  );
  addStep('--equalize-together [value]', 'as --equalize, by one histogram of all frames', (animation, text) => {
    const { op: _, ...parameters } = stepOf(
      listOperations().find(({ name }) => name === 'equalize') as OperationInfo,
      text,
    );
    return animation.equalize(parameters);
  });
  addRepeatsFlag(addReadingFlags(command), "the input's");
}

/** Reads `10:20`, `10:`, `:-1`, or `7` for that one frame. */
export function parseRange(text: string): [start: number, end?: number] {
  const [, start, colon, end] = /^(-?\d+)?(:)?(-?\d+)?$/.exec(text) ?? [];
  if (colon) return [Number(start ?? 0), end === undefined ? undefined : Number(end)];
  if (start && !end) return [Number(start), Number(start) + 1 || undefined];
  throw new UsageError(`--frames: expected start:end or one frame's number, got ${show(text)}`);
}
