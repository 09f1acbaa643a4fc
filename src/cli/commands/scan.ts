import { crc32 } from 'node:zlib';
import type { Command } from 'commander';
import { ENCODE_OPTIONS, type EncodeOptions, FORMAT } from '../../api/files/encode-options.js';
import { writeEach } from '../../batch/local-executor.js';
import { planBatch } from '../../batch/plan.js';
import { encodeOptionsOf } from '../../batch/preset.js';
import { KilnError } from '../../core/errors.js';
import { integer, parseOptions, parseParameter } from '../../core/parameters.js';
import { checkCorners, fourPoints } from '../../core/perspective.js';
import type { Point } from '../../core/points.js';
import { FILE_FORMATS, type FileFormat, formatOfPath } from '../../formats/file-formats.js';
import { writeOrMatchFile } from '../../node/files.js';
import { findDocument } from '../../vision/document/find-document.js';
import { SCAN_MODES, type ScanPageOptions, scanPage } from '../../vision/document/scan-page.js';
import { addBatchFlags, type BatchFlags, isBatch } from '../flags/batch.js';
import { addEncodingFlags, addStillFlags } from '../flags/encoding.js';
import { choiceOption, matrixOrText, numberOrText } from '../flags/values.js';
import { addInputFlags, type InputFlags, type Opener, withOpener } from '../io/animation-input.js';
import { claimOutput, formatOfOutput } from '../io/output.js';
import { report } from '../terminal.js';
import { runReported } from './apply-batch.js';

interface ScanFlags extends InputFlags, BatchFlags, ScanPageOptions, Omit<EncodeOptions, 'signal'> {
  format?: FileFormat;
  corners?: readonly Point[];
  concurrency: number;
}

const HELP = `
The page must lie wholly in the photo, and be lighter than what it lies on:

  kiln scan photo.jpg -o page.png
  kiln scan photos/ --mode black-and-white -o 'pages/{name}.png'`;

export function addScan(program: Command): void {
  const command = program
    .command('scan')
    .summary('find the page in a photo, flatten it and even out its light')
    .usage('<inputs...> -o <output> [options]')
    .argument('<inputs...>', 'files, folders and globs, or - for stdin')
    .requiredOption('-o, --output <path>', 'a file, a folder, a pattern with {dir}, {name} and {ext}, or - for stdout')
    .addOption(choiceOption('--mode <name>', 'how the page is saved', SCAN_MODES).default('color'))
    .option(
      '--corners <points>',
      'in place of looking: "x y / x y / x y / x y", clockwise from the top left',
      parseCorners,
    )
    .option('--format <name>', `${FILE_FORMATS.join(', ')} (default: by the extension, or on stdout png)`, parseFormat)
    .option('--overwrite', 'replace outputs that exist');
  addInputFlags(command.optionsGroup('The input:'));
  addStillFlags(addEncodingFlags(command.optionsGroup('The output:')));
  addBatchFlags(command.optionsGroup('Batches:'))
    .option('--concurrency <count>', 'files under way at once', numberOrText, 4)
    .addHelpText('after', HELP)
    .action(scan);
}

function parseFormat(text: string): FileFormat {
  return parseParameter('scan', '--format', FORMAT, text);
}

function parseCorners(text: string): readonly Point[] {
  const corners = parseParameter('scan', '--corners', fourPoints(), matrixOrText('--corners', text));
  checkCorners('scan', corners);
  return corners;
}

async function scan(inputs: string[], flags: ScanFlags): Promise<void> {
  parseOptions('scan', ENCODE_OPTIONS, encodeOptionsOf(flags));
  parseParameter('scan', '--concurrency', integer(1, 1024), flags.concurrency);
  if (isBatch(inputs, flags)) return scanMany(inputs, flags);
  const format = flags.format ?? formatOfOutput(flags.output, formatOfPath) ?? 'png';
  const write = await claimOutput(flags.output, flags.overwrite);
  // The CPU scans one photo in less time than a GPU takes to start.
  const backend = flags.backend === 'auto' ? 'cpu' : flags.backend;
  await withOpener({ ...flags, backend }, async (open) => write(await scanFile(open, inputs[0], format, flags)));
}

async function scanMany(inputs: readonly string[], flags: ScanFlags): Promise<void> {
  const { mode, corners, format, colorSpace, partial } = flags;
  const recipe = JSON.stringify([
    'scan',
    mode,
    corners,
    format,
    colorSpace,
    partial,
    Object.entries(encodeOptionsOf(flags)).sort(),
  ]);
  const plan = await planBatch(inputs, { recipe, files: [] }, flags);
  await runReported(plan, flags, (items, log, signal) =>
    withOpener(flags, (open) =>
      writeEach(items, flags.concurrency, log, signal, async (item) => {
        const bytes = await scanFile(open, item.input, item.format as FileFormat, flags, signal);
        await log.begin(item, { crc32: crc32(bytes) });
        await writeOrMatchFile(item.output, bytes, { overwrite: item.replaces });
        return bytes.length;
      }),
    ),
  );
}

async function scanFile(
  open: Opener,
  path: string,
  format: FileFormat,
  flags: ScanFlags,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const { file, animation } = await open(path);
  const { image } = await animation.frame(0, { signal });
  if (animation.frameCount > 1) report(`this is only the first of ${file.name}'s ${animation.frameCount} frames`);
  const corners = flags.corners ?? (await findDocument(image, { signal }));
  if (!corners) {
    const advice = 'all four edges must show, on something darker, or else give --corners';
    throw new KilnError('no-page', `found no page in ${file.name}; ${advice}`);
  }
  return scanPage(image, corners, { mode: flags.mode }).encode(format, { ...encodeOptionsOf(flags), signal });
}
