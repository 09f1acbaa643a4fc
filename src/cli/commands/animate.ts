import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { FrameSource } from '../../api/animation/from-frames.js';
import { type AnimationEncodeOptions, animationFormatOf, checkWebpSize } from '../../api/animation/saving.js';
import { DELAY, REPEATS } from '../../api/animation/timing.js';
import type { KilnEngine } from '../../api/engine.js';
import { ENCODE_OPTIONS } from '../../api/files/encode-options.js';
import { shownDelay } from '../../api/frames/frame-stream.js';
import { videoOfAnimation } from '../../api/video/from-animation.js';
import { ignoredCodecOptions, VIDEO_OPTIONS } from '../../api/video/options.js';
import { encodeOptionsOf, videoOptionsOf } from '../../batch/preset.js';
import { search } from '../../batch/search.js';
import { KilnError, show } from '../../core/errors.js';
import { number, parseOptions, parseParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { ANIMATION_FORMATS, type AnimationFormat, extensionOf } from '../../formats/file-formats.js';
import { isVideoFormat, VIDEO_FORMATS, type VideoFormat, videoFormatNamed } from '../../formats/video/video-formats.js';
import { STANDARD_STREAM } from '../common.js';
import { addRepeatsFlag } from '../flags/animation-steps.js';
import { addEncodingFlags } from '../flags/encoding.js';
import { choiceOption, numberIn } from '../flags/values.js';
import { addCodecFlags } from '../flags/video.js';
import { addInputFlags, type InputFlags, type Opener, withOpener } from '../io/animation-input.js';
import { claimOutput } from '../io/output.js';
import { streamTo, withProgress } from '../io/video-output.js';
import { report, UsageError } from '../terminal.js';

interface AnimateOptions extends InputFlags, AnimationEncodeOptions {
  output: string;
  format?: AnimationFormat | VideoFormat;
  delay?: number;
  fps?: number;
  overwrite?: boolean;
}

/** Players show no more of an animation. */
const FRAME_RATE = number(0.01, 50).optional();

export function addAnimate(program: Command): void {
  const command = program
    .command('animate')
    .description('join pictures into a GIF, an animated WebP, a video, or the pages of a TIFF')
    .argument('<inputs...>', 'files, folders or globs, in order; an animation gives all its frames')
    .requiredOption('-o, --output <path>', 'the file to write, or - for stdout')
    .option('--delay <ms>', 'how long each still is shown (default: 100)', numberIn('ms'))
    .addOption(new Option('--fps <rate>', 'the same, in frames a second').argParser(numberIn('fps')).conflicts('delay'))
    .addOption(
      choiceOption('--format <name>', 'default: by the extension, or gif on stdout', [
        ...ANIMATION_FORMATS,
        ...VIDEO_FORMATS,
      ]),
    )
    .option('--overwrite', 'replace the output if it exists');
  addInputFlags(addRepeatsFlag(addCodecFlags(addEncodingFlags(command)), 'forever')).action(animate);
}

async function animate(inputs: readonly string[], options: AnimateOptions): Promise<void> {
  const { output, overwrite = false } = options;
  const encoding = encodeOptionsOf(options);
  parseOptions('animate', ENCODE_OPTIONS, encoding);
  const format =
    options.format ??
    (output === STANDARD_STREAM ? 'gif' : (animationFormatOf(output) ?? videoFormatNamed(extensionOf(output))));
  if (!format)
    throw new UsageError(
      `-o must end in .gif or .webp, in .mp4 or .webm for a video, or in .tif for pages, got ${show(output)}`,
    );
  const fps = parseParameter(
    'animate',
    '--fps',
    isVideoFormat(format) ? VIDEO_OPTIONS.frameRate : FRAME_RATE,
    options.fps,
  );
  const delayMs = fps ? 1000 / fps : parseParameter('animate', '--delay', DELAY.optional(), options.delay);
  const repeats = parseParameter('animate', '--repeats', REPEATS.optional(), options.repeats);
  const write = await claimOutput(output, overwrite);

  const paths = await listPictures(inputs, output);
  await withOpener(options, async (open, kiln) => {
    const animation = kiln.fromFrames(framesIn(kiln, open, paths, format), {
      delayMs,
      repeats,
      pages: format === 'tiff',
    });
    if (!isVideoFormat(format)) {
      for (const warning of ignoredCodecOptions(format, options)) report(warning);
      return write(await animation.encode(format, encoding));
    }
    await withProgress((work) => {
      const settings = { ...encoding, ...videoOptionsOf(options), frameRate: fps, repeats, ...work };
      return streamTo(output, overwrite, videoOfAnimation(kiln.session, animation.source, format, settings));
    });
  });
}

/** Those of a folder or a glob come in the order of their numbers, so that 2.png is before 10.png. */
async function listPictures(inputs: readonly string[], output: string): Promise<string[]> {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const lists = inputs.map(async (input) => {
    const { found } = await search([input], { except: undefined, wanted: 'images' });
    for (const { error } of found) if (error) throw error;
    // An earlier run may have left its result among the frames.
    const pictures = found.filter(({ path, isNamed }) => isNamed || resolve(path) !== resolve(output));
    return pictures.map(({ path }) => path).sort(compare);
  });
  return (await Promise.all(lists)).flat();
}

/** Each file is opened when the encoder is ready for it. */
async function* framesIn(
  kiln: KilnEngine,
  open: Opener,
  inputs: readonly string[],
  format: AnimationFormat | VideoFormat,
): AsyncGenerator<FrameSource> {
  let size: Size | undefined;
  let count = 0;
  for (const [i, input] of inputs.entries()) {
    const { file, animation } = await open(input);
    count += animation.frameCount;
    // Each input that is still to come has a frame at least, so too many are refused before they are decoded.
    if (format === 'webp') checkWebpSize(kiln.session, size ?? animation, count + inputs.length - i - 1);
    for await (const frame of animation.frames()) {
      const { width, height } = frame.image;
      size ??= { width, height };
      if (format !== 'tiff' && (width !== size.width || height !== size.height)) {
        const expected = `${size.width}×${size.height}, as ${inputs[0]} is`;
        throw new KilnError('invalid-pixels', `${file.name} is ${width}×${height}: expected ${expected}`);
      }
      const delayMs = isVideoFormat(format) ? shownDelay(frame.delayMs) : frame.delayMs;
      yield animation.frameCount > 1 && !animation.source.arePages ? { ...frame, delayMs } : frame.image;
    }
  }
}
