import type { Command } from 'commander';
import { KilnImage } from '../../api/image.js';
import { decodeFile } from '../../api/opening.js';
import type { EngineOptions } from '../../api/options.js';
import { nodeOfPicture } from '../../api/pixel-io.js';
import type { EncodeOptions } from '../../api/saving.js';
import { reasonOf, show } from '../../core/errors.js';
import { FILE_FORMATS, type FileFormat, formatNamed, formatOfPath } from '../../formats/file-formats.js';
import { refuseExisting } from '../../node/files.js';
import { backendOption, loadInput, numberOrText, STANDARD_STREAM } from '../common.js';
import { addInspectionOptions, type InspectionOptions, withInspectedEngine } from '../inspection.js';
import { addShaderFlag } from '../shader-flag.js';
import { addStepOptions, type Link, type LinkLoader } from '../step-options.js';
import { UsageError } from '../terminal.js';

interface ApplyOptions
  extends EncodeOptions,
    InspectionOptions,
    Pick<EngineOptions, 'backend' | 'maxPixels' | 'maxFileBytes' | 'maxSteps'> {
  output: string;
  format?: string;
  overwrite?: boolean;
}

const HELP = `
Steps run in the order written. Each operation is a flag with a bare value or key=value pairs, and "kiln ops" lists them:

  kiln apply in.jpg --saturate 1.4 --gaussian-blur sigma=3,border=mirror --equalize -o out.png`;

export function addApply(program: Command): void {
  const loaders: LinkLoader[] = [];
  const command = program
    .command('apply')
    .summary('run steps on an image')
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
}

async function apply(input: string, loaders: readonly LinkLoader[], options: ApplyOptions): Promise<void> {
  const { backend, maxPixels, maxFileBytes, maxSteps, output, overwrite = false } = options;
  const { quality, lossless, progressive, background, keepMetadata } = options;
  const encoding = { quality, lossless, progressive, background, keepMetadata };
  const format = outputFormat(options);
  const toStdout = output === STANDARD_STREAM;
  if (toStdout && process.stdout.isTTY) throw new UsageError('stdout is a terminal; redirect it, or give -o a file');
  if (!toStdout && !overwrite) await refuseExisting(output);

  await withInspectedEngine({ backend, maxPixels, maxFileBytes, maxSteps }, options, async (kiln) => {
    const links: Link[] = [];
    for (const load of loaders) links.push(await load(kiln));
    const picture = await decodeFile(kiln.session, await loadInput(kiln, input));
    const image = new KilnImage(
      kiln.session,
      links.reduce((node, link) => link(node), nodeOfPicture(picture)),
      picture.metadata,
    );
    if (toStdout) process.stdout.write(await image.encode(format, encoding));
    else await image.save(output, { ...encoding, format, overwrite });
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
