import type { Command } from 'commander';
import type { KilnAnimation } from '../../api/animation/animation.js';
import type { CodedStep } from '../../batch/instructions.js';
import { locateErrors, show } from '../../core/errors.js';
import { listOperations, type OperationInfo } from '../../operations/registry.js';
import { UsageError } from '../terminal.js';
import { stepOf } from './step-flags.js';
import { numberIn, numberOrText } from './values.js';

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
  addRepeatsFlag(command, "the input's");
}

/** Reads `10:20`, `10:`, `:-1`, or `7` for that one frame. */
export function parseRange(text: string): [start: number, end?: number] {
  const [, start, colon, end] = /^(-?\d+)?(:)?(-?\d+)?$/.exec(text) ?? [];
  if (colon) return [Number(start ?? 0), end === undefined ? undefined : Number(end)];
  if (start && !end) return [Number(start), Number(start) + 1 || undefined];
  throw new UsageError(`--frames: expected start:end or one frame's number, got ${show(text)}`);
}
