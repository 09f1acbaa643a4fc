import { extname, join } from 'node:path';
import type { Command } from 'commander';
import type { KilnAnimation } from '../../api/animation/animation.js';
import type { KilnEngine } from '../../api/engine.js';
import { forEachFrame } from '../../api/frames/frame-stream.js';
import { KilnImage } from '../../api/image/image.js';
import { allocatePixels } from '../../core/channels.js';
import { locateErrors, reasonOf, show } from '../../core/errors.js';
import { bytesOf, copyRows } from '../../core/memory.js';
import { integer, parseParameter } from '../../core/parameters.js';
import { checkPixelCount } from '../../core/pixels.js';
import { formatNamed, formatOfPath } from '../../formats/file-formats.js';
import { refuseExisting } from '../../node/files.js';
import { STANDARD_STREAM } from '../common.js';
import { parseRange } from '../flags/animation-steps.js';
import { numberIn, numberOrText } from '../flags/values.js';
import { addInputFlags, type InputFlags, withOpener } from '../io/animation-input.js';
import { UsageError } from '../terminal.js';

interface FramesOptions extends InputFlags {
  output: string;
  frames: string;
  sheet?: boolean;
  columns?: number;
  cellWidth?: number;
  overwrite?: boolean;
}

const INDEX = '{index}';
const WIDEST_USUAL_CELL = 240;
const CELL_GAP = 4;
const SHEET_SETTING = integer(1, 65535).optional();

const HELP = `
  kiln frames in.gif -o frames/
  kiln frames in.gif --frames 10:20 -o 'out/shot-${INDEX}.jpg'
  kiln frames in.gif --frames 0 -o poster.png
  kiln frames in.gif --sheet --columns 6 -o sheet.png`;

export function addFrames(program: Command): void {
  const command = program
    .command('frames')
    .description("write an animation's finished frames or a TIFF's pages, or a contact sheet")
    .argument('<input>', 'a GIF, WebP or TIFF file, or - for stdin')
    .requiredOption('-o, --output <path>', `a folder, a name with ${INDEX} in it, or the sheet's file`)
    .option('--frames <start:end>', 'the frames from start up to end, counted from 0', ':')
    .option('--sheet', 'write one picture, with the frames in a grid')
    .option('--columns <count>', 'across the sheet (default: about as many as rows)', numberOrText)
    .option('--cell-width <pixels>', `of each frame on the sheet (default: up to ${WIDEST_USUAL_CELL})`, numberIn('px'))
    .option('--overwrite', 'replace files that exist');
  addInputFlags(command).addHelpText('after', HELP).action(frames);
}

async function frames(input: string, options: FramesOptions): Promise<void> {
  const { sheet, overwrite = false } = options;
  const range = parseRange(options.frames);
  const pattern = patternOf(options, !options.frames.includes(':'));
  await withOpener(options, async (open, kiln) => {
    const { animation: whole } = await open(input);
    const animation = locateErrors('--frames', () => whole.trim(...range));
    const digits = Math.max(3, String(whole.frameCount - 1).length);
    const numbers = [...whole.delaysMs.keys()].slice(...range).map((index) => String(index).padStart(digits, '0'));
    const paths = sheet ? [pattern] : numbers.map((number) => pattern.replaceAll(INDEX, number));
    // Every name is checked first, so that a refusal leaves nothing behind.
    if (!overwrite) for (const path of paths) await refuseExisting(path);
    if (sheet) return (await contactSheet(kiln, animation, options)).save(pattern, { overwrite });
    return forEachFrame(animation.sequence, undefined, ({ node, index }) =>
      new KilnImage(kiln.session, node).save(paths[index], { overwrite }),
    );
  });
}

function patternOf({ output, sheet, columns, cellWidth }: FramesOptions, isOneFrame: boolean): string {
  const hasExtension = formatNamed(extname(output).slice(1)) !== undefined;
  if (!sheet && (columns ?? cellWidth) !== undefined) throw new UsageError('--columns and --cell-width need --sheet');
  if (sheet || output.includes(INDEX) || (isOneFrame && hasExtension)) {
    try {
      formatOfPath(output);
      return output;
    } catch (error) {
      throw new UsageError(reasonOf(error));
    }
  }
  if (output !== STANDARD_STREAM && output !== '' && !hasExtension) {
    return join(output, `frame-${INDEX}.png`);
  }
  throw new UsageError(
    `-o must be a folder or a name with ${INDEX} in it, got ${show(output)}; for one picture, add --sheet or --frames 0`,
  );
}

async function contactSheet(kiln: KilnEngine, animation: KilnAnimation, options: FramesOptions): Promise<KilnImage> {
  const { frameCount } = animation;
  const wantedColumns = parseParameter('frames', '--columns', SHEET_SETTING, options.columns);
  const wantedWidth = parseParameter('frames', '--cell-width', SHEET_SETTING, options.cellWidth);
  const columns = Math.min(frameCount, wantedColumns ?? Math.ceil(Math.sqrt(frameCount)));
  const cellWidth = wantedWidth ?? Math.min(animation.width, WIDEST_USUAL_CELL);
  const { height: cellHeight } = animation.map((image) => image.resize({ width: cellWidth }));
  const box = { width: cellWidth, height: cellHeight, background: 'transparent' };
  // Pages may have other shapes than the first.
  const cells = animation.map((image) => image.resize({ ...box, fit: animation.source.arePages ? 'contain' : 'fill' }));

  const [across, down] = [cells.width + CELL_GAP, cells.height + CELL_GAP];
  const [width, height] = [columns * across - CELL_GAP, Math.ceil(frameCount / columns) * down - CELL_GAP];
  checkPixelCount('the sheet', width, height, kiln.session.settings.maxPixels);
  const data = allocatePixels('u8', width * height);
  const { colorSpace } = (await cells.frame(0)).image;
  await forEachFrame(cells.sequence, undefined, async ({ node, index: i }) => {
    const cell = await new KilnImage(kiln.session, node).convert({ colorSpace }).pixels({ format: 'u8' });
    const corner = 4 * (Math.floor(i / columns) * down * width + (i % columns) * across);
    const to = { bytes: bytesOf(data.subarray(corner)), pitch: 4 * width };
    copyRows({ bytes: bytesOf(cell.data), pitch: 4 * cell.width }, to, 4 * cell.width, cell.height);
  });
  return kiln.fromPixels({ width, height, data, colorSpace }, { copy: false });
}
