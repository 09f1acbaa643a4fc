import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import { KilnImage } from '../../api/image.js';
import { decodeFile } from '../../api/opening.js';
import type { EngineOptions } from '../../api/options.js';
import { nodeOfPicture } from '../../api/pixel-io.js';
import type { EncodeOptions } from '../../api/saving.js';
import { reasonOf, show } from '../../core/errors.js';
import { FILE_FORMATS, type FileFormat, formatNamed, formatOfPath } from '../../formats/file-formats.js';
import {
  type AnimationFlags,
  type AnyLink,
  addAnimationFlags,
  applyToAnimation,
  isStillWork,
} from '../animation-steps.js';
import { backendOption, loadInput, numberOrText, STANDARD_STREAM } from '../common.js';
import { addInspectionOptions, type InspectionOptions, withInspectedEngine } from '../inspection.js';
import { claimOutput } from '../output.js';
import { addShaderFlag } from '../shader-flag.js';
import { addStepOptions } from '../step-options.js';
import { UsageError } from '../terminal.js';

interface ApplyOptions
  extends EncodeOptions,
    AnimationFlags,
    InspectionOptions,
    Pick<EngineOptions, 'backend' | 'maxPixels' | 'maxFileBytes' | 'maxSteps'> {
  output: string;
  format?: string;
  overwrite?: boolean;
}

type Loader = (kiln: KilnEngine) => Promise<AnyLink>;

const HELP = `
Steps run in the order written. Each operation is a flag with a bare value or key=value pairs, and "kiln ops" lists them:

  kiln apply in.jpg --saturate 1.4 --gaussian-blur sigma=3,border=mirror --equalize -o out.png`;

export function addApply(program: Command): void {
  const loaders: Loader[] = [];
  const command = program
    .command('apply')
    .summary('run steps on an image, or on every frame of an animation')
    .usage('<input> [steps] -o <output> [options]')
    .argument('<input>', 'an image file, or - for stdin')
    .requiredOption('-o, --output <path>', 'the file to write, or - for stdout')
    .option('--format <name>', `${FILE_FORMATS.join(', ')} (default: by the extension, or png on stdout)`)
    .option('--quality <1-100>', 'for JPEG, WebP and AVIF', numberOrText)
    .option('--lossless', 'for WebP and AVIF')
    .option('--progressive', 'for JPEG and PNG')
    .option('--background <colour>', 'what transparency is laid over in JPEG, PPM and PGM (default: white)')
    .option('--keep-metadata', "copy the input's EXIF, XMP and pixel density")
    .option('--max-pixels <count>', 'the largest image to accept', numberOrText)
    .option('--max-file-bytes <count>', 'the largest file to open', numberOrText)
    .option('--max-steps <count>', 'the longest recipe to accept', numberOrText)
    .option('--overwrite', 'replace the output if it exists')
    .addOption(backendOption())
    .addHelpText('after', HELP)
    .action((input: string, options: ApplyOptions) => apply(input, loaders, options));
  addInspectionOptions(command);
  addShaderFlag(command, (load) => loaders.push(load));
  addStepOptions(command, (load) => loaders.push(load));
  addAnimationFlags(command, (link) => loaders.push(async () => link));
}

async function apply(input: string, loaders: readonly Loader[], options: ApplyOptions): Promise<void> {
  const { backend, maxPixels, maxFileBytes, maxSteps, output, overwrite } = options;
  const { quality, lossless, progressive, background, keepMetadata } = options;
  const encoding = { quality, lossless, progressive, background, keepMetadata };
  const format = outputFormat(options);
  const write = await claimOutput(output, overwrite);

  await withInspectedEngine({ backend, maxPixels, maxFileBytes, maxSteps }, options, async (kiln) => {
    const links: AnyLink[] = [];
    for (const load of loaders) links.push(await load(kiln));
    const file = await loadInput(kiln, input);
    if (!isStillWork(file, links)) return write(await applyToAnimation(kiln, file, links, format, encoding, options));
    const picture = await decodeFile(kiln.session, file);
    const image = new KilnImage(
      kiln.session,
      links.reduce((node, link) => link(node), nodeOfPicture(picture)),
      picture.metadata,
    );
    return write(await image.encode(format, encoding));
  });
}

function outputFormat({ format, output }: ApplyOptions): FileFormat {
  if (format !== undefined) {
    const named = formatNamed(format);
    if (!named) throw new UsageError(`--format must be one of ${FILE_FORMATS.join(', ')}, got ${show(format)}`);
    return named;
  }
  try {
    return output === STANDARD_STREAM ? 'png' : formatOfPath(output);
  } catch (error) {
    throw new UsageError(reasonOf(error));
  }
}
