import type { Command } from 'commander';
import type { KilnAnimation } from '../api/animation/animation.js';
import { ANIMATION_FORMATS } from '../api/animation/codecs.js';
import { isAnimationFile, type OpenAnimationOptions, readAnimation } from '../api/animation/opening.js';
import type { KilnEngine } from '../api/engine.js';
import { KilnImage } from '../api/image.js';
import type { LoadedFile } from '../api/opening.js';
import type { EncodeOptions } from '../api/saving.js';
import { locateErrors, show } from '../core/errors.js';
import type { FileFormat } from '../formats/file-formats.js';
import { listOperations, type OperationInfo } from '../operations/registry.js';
import { numberOrText } from './common.js';
import { stepOf } from './step-flags.js';
import type { Link } from './step-options.js';
import { report, UsageError } from './terminal.js';

/** A step on an animation as a whole. */
export interface AnimationLink {
  edit(animation: KilnAnimation): KilnAnimation;
}

export type AnyLink = Link | AnimationLink;

export interface AnimationFlags extends Pick<OpenAnimationOptions, 'strict' | 'maxTotalPixels'> {
  repeats?: number;
}

/** The flags of every command that opens an animation. */
export function addReadingFlags(command: Command): Command {
  return command
    .option('--strict', 'fail on a damaged animation, and not just warn')
    .option('--max-total-pixels <count>', 'the most pixels to accept in all frames together', numberOrText);
}

export function addRepeatsFlag(command: Command, byDefault: string): Command {
  const parse = (text: string): unknown => (text === 'forever' ? Number.POSITIVE_INFINITY : numberOrText(text));
  return command.option('--repeats <count|forever>', `plays after the first (default: ${byDefault})`, parse);
}

/** Adds the flags for animations to `apply`. `found` is called with each step, in the order of the command line. */
export function addAnimationFlags(command: Command, found: (link: AnimationLink) => void): void {
  const addStep = (
    flags: string,
    doc: string,
    edit: (animation: KilnAnimation, text: string) => KilnAnimation,
  ): void => {
    const [flag] = flags.split(' ');
    command.option(flags, doc).on(`option:${flag.slice(2)}`, (text?: string | null) => {
      found({ edit: (animation) => locateErrors(flag, () => edit(animation, text ?? '')) });
    });
  };
  addStep('--frames <start:end>', 'keep the frames from start up to end, counted from 0', (animation, text) =>
    animation.trim(...parseRange(text)),
  );
  addStep('--reverse', 'play backwards', (animation) => animation.reverse());
  addStep('--speed <factor>', 'play this many times as fast', (animation, text) =>
    animation.speed(numberOrText(text) as number),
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

/** Whether `apply` can do without `applyToAnimation`. */
export function isStillWork(file: LoadedFile, links: readonly AnyLink[]): links is Link[] {
  return !isAnimationFile(file.bytes) && links.every((link) => typeof link === 'function');
}

/** Runs the steps on every frame, and gives the bytes of the file to write. */
export async function applyToAnimation(
  kiln: KilnEngine,
  file: LoadedFile,
  links: readonly AnyLink[],
  format: FileFormat,
  encoding: EncodeOptions,
  { strict, maxTotalPixels, repeats }: AnimationFlags,
): Promise<Uint8Array> {
  const { animation: opened } = await readAnimation(kiln.session, file, { strict, maxTotalPixels });
  const animation = links.reduce(
    (result, link) =>
      'edit' in link ? link.edit(result) : result.map(({ node }) => new KilnImage(kiln.session, link(node))),
    opened,
  );
  const animated = ANIMATION_FORMATS.find((name) => name === format);
  if (animated) return animation.encode(animated, { quality: encoding.quality, lossless: encoding.lossless, repeats });

  const bytes = await (await animation.frame(0)).image.encode(format, encoding);
  if (animation.frameCount > 1) {
    const advice = 'write a .gif or a .webp, or use "kiln frames"';
    report(
      `${format} holds one picture, so this is only the first of ${file.name}'s ${animation.frameCount} frames; ${advice}`,
    );
  }
  return bytes;
}
