import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import type { KilnImage } from '../../api/image/image.js';
import { type Instruction, type Transform, transformOf } from '../../batch/instructions.js';
import { formatOfPath } from '../../formats/file-formats.js';
import * as geometry from '../../operations/geometry/index.js';
import { type FindRegionsOptions, findRegions, type MaskRegion } from '../../vision/regions.js';
import { STANDARD_STREAM } from '../common.js';
import { type Plugins, pluginOption } from '../flags/plugin-flag.js';
import { addStepOptions } from '../flags/step-options.js';
import { numberOrText } from '../flags/values.js';
import { addInputFlags, type InputFlags, withOpener } from '../io/animation-input.js';
import { drawRegions } from '../io/draw-regions.js';
import { claimOutput, formatOfOutput } from '../io/output.js';
import { print, printable, printJson, report, table, UsageError } from '../terminal.js';

interface RegionsFlags extends InputFlags, Omit<FindRegionsOptions, 'signal'> {
  minArea?: number;
  maxArea?: number;
  json?: boolean;
  output?: string;
  overwrite?: boolean;
}

const HELP = `
The steps, which are those of "kiln apply", make the mask. Its regions are where it is brighter than half:

  kiln regions coins.jpg --gaussian-blur 2 --otsu --fill-holes --min-area 200 -o found.png`;

export function addRegions(program: Command, plugins: Plugins): void {
  const command = program
    .command('regions')
    .summary('find and measure the bright regions of a mask')
    .usage('<input> [steps] [options]')
    .argument('<input>', 'an image file, or - for stdin')
    .option('--min-area <pixels>', 'leave out smaller regions', numberOrText)
    .option('--max-area <pixels>', 'leave out larger regions', numberOrText)
    .option('--connectivity <4|8>', 'with 4, pixels that touch only at a corner are apart (default: 8)', numberOrText)
    .option('--max-regions <count>', 'the most regions to accept (default: 2000000)', numberOrText)
    .option('--json', 'print JSON')
    .option('-o, --output <path>', "draw each region's bounds and centroid on the picture")
    .option('--overwrite', 'replace an output that exists');
  const readInstructions = addStepOptions(command.optionsGroup('Steps:'), plugins.table, { editsFiles: false });
  addInputFlags(command.addOption(pluginOption()).optionsGroup('The input:'))
    .addHelpText('after', HELP)
    .action(async (input: string, flags: RegionsFlags) => regions(input, await readInstructions(), flags, plugins));
}

async function regions(
  input: string,
  instructions: readonly Instruction[],
  flags: RegionsFlags,
  { operations }: Plugins,
): Promise<void> {
  const { minArea, maxArea, connectivity, maxRegions, output } = flags;
  if (output === STANDARD_STREAM) throw new UsageError('stdout has the regions, so -o must be a file');
  const format = output === undefined ? undefined : formatOfOutput(output, formatOfPath);
  const write = output === undefined ? undefined : await claimOutput(output, flags.overwrite);
  await withOpener({ ...flags, operations }, async (open, kiln) => {
    const { file, animation } = await open(input);
    const { image } = await animation.frame(0);
    if (animation.frameCount > 1) report(`this is only the first of ${file.name}'s ${animation.frameCount} frames`);
    const whole = await applyAll(kiln, image, instructions);
    const mask = (minArea ?? maxArea) === undefined ? whole : whole.dropRegions({ minArea, maxArea, connectivity });
    const { regions } = await findRegions(mask, { connectivity, maxRegions });
    const { width, height } = mask;
    if (write && format) {
      const picture = await applyAll(kiln, image, geometryIn(instructions));
      const backdrop = picture.width === width && picture.height === height ? picture : mask;
      await write(await kiln.fromPixels(drawRegions(await backdrop.pixels({ format: 'u8' }), regions)).encode(format));
    }
    if (flags.json) printJson({ file: file.name, width, height, regions });
    else print(describe(`${printable(file.name)}: ${width}×${height}`, regions));
  });
}

async function applyAll(kiln: KilnEngine, image: KilnImage, instructions: readonly Instruction[]): Promise<KilnImage> {
  let { node } = image;
  for (const instruction of instructions) node = ((await transformOf(kiln, instruction)) as Transform)(node);
  return image.derive(node);
}

/** The steps that move pixels. The picture must take them too, for the regions to lie in their places on it. */
function geometryIn(instructions: readonly Instruction[]): Instruction[] {
  return instructions.flatMap((it) => {
    const steps = 'steps' in it ? it.steps.filter(({ op }) => Object.hasOwn(geometry, op)) : [];
    return steps.length > 0 ? [{ ...it, steps } as Instruction] : [];
  });
}

function describe(subject: string, regions: readonly MaskRegion[]): string {
  const summary = `${subject}, ${regions.length} region${regions.length === 1 ? '' : 's'}`;
  if (regions.length === 0) return summary;
  const head = ['label', 'area', 'x', 'y', 'width', 'height', 'centroid x', 'centroid y'];
  const rows = regions.map(({ label, area, x, y, width, height, centroid }) => [
    ...[label, area, x, y, width, height].map(String),
    ...centroid.map((it) => it.toFixed(1)),
  ]);
  return `${summary}\n\n${table([head, ...rows], [...head.keys()])}`;
}
