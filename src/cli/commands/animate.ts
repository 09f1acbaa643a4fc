import { type Command, Option } from 'commander';
import { ANIMATION_FORMATS, type AnimationFormat } from '../../api/animation/codecs.js';
import type { FrameSource } from '../../api/animation/from-frames.js';
import { readAnimation } from '../../api/animation/opening.js';
import { type AnimationEncodeOptions, animationFormatOf, checkFilmSize } from '../../api/animation/saving.js';
import type { KilnEngine } from '../../api/engine.js';
import type { EngineOptions } from '../../api/options.js';
import { KilnError, show } from '../../core/errors.js';
import { number, parseParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { type AnimationFlags, addReadingFlags, addRepeatsFlag } from '../animation-steps.js';
import { backendOption, loadInput, numberOrText, STANDARD_STREAM, withEngine } from '../common.js';
import { claimOutput } from '../output.js';
import { UsageError } from '../terminal.js';

interface AnimateOptions extends AnimationFlags, AnimationEncodeOptions, Pick<EngineOptions, 'backend' | 'maxPixels'> {
  output: string;
  format?: AnimationFormat;
  delay?: number;
  fps?: number;
  overwrite?: boolean;
}

const FRAME_RATE = number(0.01, 50, 'Frames a second.').optional();

export function addAnimate(program: Command): void {
  const command = program
    .command('animate')
    .description('join pictures into a GIF or an animated WebP')
    .argument('<inputs...>', 'pictures of one size, in order; an animation gives all its frames')
    .requiredOption('-o, --output <path>', 'the file to write, or - for stdout')
    .option('--delay <ms>', 'how long each still is shown (default: 100)', numberOrText)
    .addOption(new Option('--fps <rate>', 'the same, in frames a second').argParser(numberOrText).conflicts('delay'))
    .addOption(new Option('--format <name>', 'default: by the extension, or gif on stdout').choices(ANIMATION_FORMATS))
    .option('--quality <1-100>', 'for WebP', numberOrText)
    .option('--lossless', 'for WebP')
    .option('--max-pixels <count>', 'the most pixels to write, in all frames together', numberOrText)
    .option('--overwrite', 'replace the output if it exists');
  addReadingFlags(addRepeatsFlag(command, 'forever')).addOption(backendOption()).action(animate);
}

async function animate(inputs: readonly string[], options: AnimateOptions): Promise<void> {
  const { backend, maxPixels, output, quality, lossless, repeats, overwrite } = options;
  const format = options.format ?? (output === STANDARD_STREAM ? 'gif' : animationFormatOf(output));
  if (!format) throw new UsageError(`-o must end in .gif or .webp, got ${show(output)}`);
  const fps = parseParameter('animate', '--fps', FRAME_RATE, options.fps);
  const write = await claimOutput(output, overwrite);

  await withEngine({ backend, maxPixels }, async (kiln) => {
    const frames = await gatherFrames(kiln, inputs, format, options);
    const animation = kiln.fromFrames(frames, { delayMs: fps ? 1000 / fps : options.delay, repeats });
    await write(await animation.encode(format, { quality, lossless }));
  });
}

async function gatherFrames(
  kiln: KilnEngine,
  inputs: readonly string[],
  format: AnimationFormat,
  { strict, maxTotalPixels }: AnimationFlags,
): Promise<FrameSource[]> {
  const frames: FrameSource[] = [];
  let size: Size | undefined;
  for (const [i, input] of inputs.entries()) {
    const file = await loadInput(kiln, input);
    const { animation } = await readAnimation(kiln.session, file, { strict, maxTotalPixels });
    const { width, height, frameCount } = animation;
    size ??= { width, height };
    if (width !== size.width || height !== size.height) {
      const expected = `${size.width}×${size.height}, as ${inputs[0]} is`;
      throw new KilnError('invalid-pixels', `${file.name} is ${width}×${height}: expected ${expected}`);
    }
    // Each input that is still to come has a frame at least, so too many are refused before they are decoded.
    checkFilmSize(kiln.session, size, frames.length + frameCount + inputs.length - i - 1, format);
    for await (const frame of animation.frames()) frames.push(frameCount > 1 ? frame : frame.image);
  }
  return frames;
}
