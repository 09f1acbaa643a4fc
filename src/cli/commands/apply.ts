import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import type { DecodedPicture } from '../../api/files/decoding.js';
import { ENCODE_OPTIONS } from '../../api/files/encode-options.js';
import { fitToFormat } from '../../api/files/saving.js';
import { convert, decodeStill, isStill } from '../../batch/convert.js';
import type { ConcurrencyOptions } from '../../batch/converter.js';
import type { Instruction } from '../../batch/instructions.js';
import { OUTPUT_FORMAT, OUTPUT_FORMATS, type OutputFormat, outputFormatOf } from '../../batch/output-formats.js';
import { encodeOptionsOf, type FileOptions, loadPreset, type Preset } from '../../batch/preset.js';
import { predictResult, probeFile } from '../../batch/probe.js';
import { weigh } from '../../batch/workload.js';
import { ignore } from '../../core/async/promises.js';
import { show } from '../../core/errors.js';
import { parseOptions } from '../../core/parameters.js';
import type { FileFormat } from '../../formats/file-formats.js';
import { identify } from '../../formats/signatures.js';
import { isVideoFormat } from '../../formats/video/video-formats.js';
import type { ImageNode } from '../../graph/nodes.js';
import { hostBytes } from '../../graph/types.js';
import { HostPool } from '../../plan/host-pool.js';
import { arrange } from '../../runtime/estimate.js';
import { limitsOf } from '../../runtime/options.js';
import { addConcurrencyFlags, addLimitFlags, backendOption, withEngine } from '../common.js';
import { type EngineFlags, enginesOf } from '../engines.js';
import { addBatchFlags, type BatchFlags, isBatch } from '../flags/batch.js';
import { addEncodingFlags, addStillFlags } from '../flags/encoding.js';
import { addInspectionOptions } from '../flags/inspection.js';
import { type Plugins, pluginOption } from '../flags/plugin-flag.js';
import { addReadingFlags } from '../flags/reading.js';
import { addStepOptions } from '../flags/step-options.js';
import { addVideoFlags } from '../flags/video.js';
import type { HeadStart } from '../head-start.js';
import { openInput } from '../io/input.js';
import { claimOutput, formatOfOutput } from '../io/output.js';
import { UsageError } from '../terminal.js';
import { applyWithVideo } from './apply-video.js';

export interface ApplyFlags extends BatchFlags, FileOptions, EngineFlags, ConcurrencyOptions {
  format?: OutputFormat;
  root?: string;
}

const PAGE_BYTES = 4096;
const BYTES_PER_TURN = 2 ** 21;
/** No more is taken on the word of a header. */
const LARGEST_ROOM = 2 ** 28;

const HELP = `
Steps run in the order written. Each operation is a flag with a bare value or key=value pairs, and "kiln ops" lists them:

  kiln apply in.jpg --saturate 1.4 --gaussian-blur sigma=3,border=mirror --equalize -o out.png
  kiln apply photos/ --recipe look.json -o 'out/{dir}/{name}.webp' --resume
  kiln apply clip.mov --trim 2:9 --resize width=1280 --lut look.cube -o out.mp4`;

export function addApply(program: Command, plugins: Plugins, headStart?: HeadStart): void {
  const command = program
    .command('apply')
    .summary('run steps on images, animations and videos')
    .usage('<inputs...> [steps] -o <output> [options]')
    .argument('<inputs...>', 'files, folders and globs, or - for stdin')
    .requiredOption('-o, --output <path>', 'a file, a folder, a pattern with {dir}, {name} and {ext}, or - for stdout')
    .option(
      '--format <name>',
      `${OUTPUT_FORMATS.join(', ')} (default: by the extension; on stdout png, an animation's own, or y4m for a video)`,
      parseFormat,
    )
    .option('--shrink-on-load', 'for fast thumbnails: decode a JPEG or WebP smaller, where the first step is --resize')
    .option('--overwrite', 'replace outputs that exist')
    .addOption(backendOption());
  addReadingFlags(addLimitFlags(command).optionsGroup('The input:')).option(
    '--svg [size]',
    'accept SVG, for inputs and for layers, and draw it at 800x600, 800 wide, x600 or its own size',
    parseSvgSize,
  );
  addVideoFlags(addStillFlags(addEncodingFlags(command.optionsGroup('The output:'))));
  const readInstructions = addStepOptions(command.optionsGroup('Steps and animations:'), plugins.table);
  command.addOption(pluginOption());
  addBatchFlags(addConcurrencyFlags(command.optionsGroup('Batches:')))
    .option('--queue <url>', 'give the files to "kiln worker"s, through the Redis at redis://…')
    .option('--root <folder>', "with --queue: where the workers' shared folder is here (default: this folder)");
  addInspectionOptions(command.optionsGroup('Inspection:'))
    .addHelpText('after', HELP)
    .action(async (inputs: string[], flags: ApplyFlags) =>
      apply(inputs, await readInstructions(), flags, plugins, headStart),
    );
}

function parseFormat(text: string): OutputFormat {
  const format = OUTPUT_FORMAT.parse(text);
  if (!format) throw new UsageError(`--format must be one of ${OUTPUT_FORMATS.join(', ')}, got ${show(text)}`);
  return format;
}

function parseSvgSize(text: string): FileOptions['svg'] {
  const [width, height] = /^(\d*)(?:px)?(?:[x×](\d*)(?:px)?)?$/i.exec(text.replaceAll(' ', ''))?.slice(1) ?? [];
  if (!width && !height) throw new UsageError(`--svg: expected a size such as 800x600, 800 or x600, got ${show(text)}`);
  return { width: width ? Number(width) : undefined, height: height ? Number(height) : undefined };
}

function apply(
  inputs: readonly string[],
  instructions: readonly Instruction[],
  flags: ApplyFlags,
  { operations }: Plugins,
  headStart?: HeadStart,
): Promise<void> {
  if (flags.root !== undefined && flags.queue === undefined) throw new UsageError('--root needs --queue');
  const batch = isBatch(inputs, flags);
  // An engine that computes nothing starts at once. This one reads, and the work then shows which backend to take.
  return withEngine({ backend: 'cpu', operations, ...limitsOf(flags) }, async (reader) => {
    const preset = await loadPreset(reader, 'apply', instructions, flags);
    if (!batch) return applyToOne(reader, inputs[0], preset, flags, headStart);
    return (await import('./apply-batch.js')).applyToMany(reader, inputs, preset, flags);
  });
}

async function applyToOne(
  reader: KilnEngine,
  input: string,
  preset: Preset,
  flags: ApplyFlags,
  headStart?: HeadStart,
): Promise<void> {
  const named = flags.format ?? formatOfOutput(flags.output, outputFormatOf);
  const write = await claimOutput(flags.output, flags.overwrite);
  const file = await openInput(reader, input);
  if (!('bytes' in file) || isVideoFormat(named)) return applyWithVideo(file, named ?? 'y4m', preset, flags, write);
  const probe = await probeFile(file, preset);
  const { shrinkTo, frames } = probe;
  const own = identify(file.bytes)?.format;
  const format = named ?? (frames > 1 && (own === 'gif' || own === 'webp') ? own : 'png');
  const ahead = headStart && !shrinkTo && Buffer.compare(headStart.bytes, file.bytes) === 0 ? headStart : undefined;
  const decode = async (): Promise<DecodedPicture> =>
    (await ahead?.decoding) ?? decodeStill(reader, file, preset, shrinkTo);
  const decoding = isStill(file, { preset, format }) ? decode() : undefined;
  decoding?.catch(ignore);
  const load = await weigh(preset, [{ file, count: 1 }]);
  const engines = enginesOf(flags);
  await engines.withEngine(arrange(load, engines), load, async (kiln) => {
    const result = decoding && storedResult(kiln, predictResult(probe, preset), preset, format);
    // Shaders compile while the file decodes.
    if (result) void kiln.session.compile([{ node: result }]);
    const pool = result && (await warmPoolFor(result, decoding));
    await write(await convert(kiln, file, { preset, format, decoding, pool }));
  });
}

/** What the encoder will get. There is nothing where it will be refused. */
function storedResult(
  { session }: KilnEngine,
  result: ImageNode | undefined,
  { options }: Preset,
  format: FileFormat,
): ImageNode | undefined {
  try {
    return (
      result && fitToFormat(session, result, format, parseOptions('apply', ENCODE_OPTIONS, encodeOptionsOf(options)))
    );
  } catch {
    return undefined;
  }
}

/** This thread is idle during decoding, so it takes the result's page faults for as long as that lasts. */
async function warmPoolFor(result: ImageNode, decoding: Promise<unknown>): Promise<HostPool | undefined> {
  const byteLength = hostBytes(result.type);
  if (result.kind === 'source' || byteLength > LARGEST_ROOM) return undefined;
  const pool = new HostPool();
  const room = pool.take(byteLength);
  for (let start = 0; start < room.length; start += BYTES_PER_TURN) {
    if ((await Promise.race([decoding, setImmediate('idle')])) !== 'idle') break;
    for (let at = start; at < Math.min(room.length, start + BYTES_PER_TURN); at += PAGE_BYTES) room[at] = 0;
  }
  pool.give(room);
  return pool;
}
