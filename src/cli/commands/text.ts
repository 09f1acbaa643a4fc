import type { Command } from 'commander';
import type { FromTextOptions } from '../../api/painting/text.js';
import { formatOfPath } from '../../formats/file-formats.js';
import { withEngine } from '../common.js';
import { numberIn } from '../flags/values.js';
import { claimOutput, formatOfOutput } from '../io/output.js';

interface TextFlags extends Omit<FromTextOptions, 'signal'> {
  output: string;
  overwrite?: boolean;
}

const HELP = `
Lay it on pictures with "kiln apply":

  kiln text "© Example" --size 48 --color white -o mark.png
  kiln apply photo.jpg --composite mark.png,gravity=bottom-right,margin=3% -o marked.jpg`;

export function addText(program: Command): void {
  program
    .command('text')
    .summary('make an image of text')
    .usage('<text> -o <output> [options]')
    .argument('<text>', 'it is never markup')
    .requiredOption('-o, --output <path>', 'a file, or - for a PNG on stdout')
    .option('--font <families>', 'a name, or several with commas between (default: sans-serif)')
    .option('--font-file <path>', 'a TrueType or OpenType file')
    .option('--size <pixels>', "the font's size (default: 32)", numberIn('px'))
    .option('--bold', "the font's bold face")
    .option('--italic', "the font's italic face")
    .option('--color <colour>', 'of the letters (default: black)')
    .option('--background <colour>', 'behind them (default: transparent)')
    .option('--width <pixels>', "the image's width, at which lines wrap", numberIn('px'))
    .option('--align <side>', 'start, left, center or right (default: start)')
    .option('--line-height <factor>', 'in multiples of the size (default: 1.3)', numberIn('factor'))
    .option('--padding <pixels>', 'on each side (default: an eighth of the size)', numberIn('px'))
    .option('--overwrite', 'replace an output that exists')
    .addHelpText('after', HELP)
    .action(async (text: string, { output, overwrite, ...options }: TextFlags) => {
      const format = formatOfOutput(output, formatOfPath) ?? 'png';
      const write = await claimOutput(output, overwrite);
      await withEngine({ backend: 'cpu' }, async (kiln) =>
        write(await (await kiln.fromText(text, options)).encode(format)),
      );
    });
}
