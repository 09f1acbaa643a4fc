import { extname, join } from 'node:path';
import type { Command } from 'commander';
import type { KilnAnimation } from '../../api/animation/animation.js';
import type { KilnEngine } from '../../api/engine.js';
import { type FrameRange, type FrameStream, forEachFrame, framesOf } from '../../api/frames/frame-stream.js';
import { KilnImage } from '../../api/image/image.js';
import type { KilnVideo } from '../../api/video/video.js';
import { standIn } from '../../batch/probe.js';
import { allocatePixels } from '../../core/channels.js';
import { locateErrors, reasonOf, show } from '../../core/errors.js';
import { bytesOf, copyRows } from '../../core/memory.js';
import { integer, parseParameter } from '../../core/parameters.js';
import { checkPixelCount } from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import { formatNamed, formatOfPath } from '../../formats/file-formats.js';
import { refuseExisting } from '../../node/files.js';
import { lowerOperation } from '../../operations/registry.js';
import { STANDARD_STREAM } from '../common.js';
import { parseRange, rangeIn, trimToFrames } from '../flags/animation-steps.js';
import { numberIn, numberOrText } from '../flags/values.js';
import { addInputFlags, type InputFlags, withOpener } from '../io/animation-input.js';
import { openInput } from '../io/input.js';
import { withProgress } from '../io/video-output.js';
import { UsageError } from '../terminal.js';

interface FramesOptions extends InputFlags {
  output: string;
  frames: string;
  every?: number;
  sheet?: boolean;
  columns?: number;
  cellWidth?: number;
  overwrite?: boolean;
}

const INDEX = '{index}';
const WIDEST_USUAL_CELL = 240;
const PIPE_DIGITS = 6;
const CELL_GAP = 4;
const SHEET_SETTING = integer(1, 65535).optional();

const HELP = `
  kiln frames in.gif -o frames/
  kiln frames in.gif --frames 10:20 -o 'out/shot-${INDEX}.jpg'
  kiln frames in.gif --frames 0 -o poster.png
  kiln frames in.gif --sheet --columns 6 -o sheet.png
  kiln frames clip.mp4 --every 30 -o stills/`;

export function addFrames(program: Command): void {
  const command = program
    .command('frames')
    .description("write an animation's or a video's frames or a TIFF's pages, or a contact sheet")
    .argument('<input>', 'a GIF, WebP, TIFF or video, or - for stdin')
    .requiredOption('-o, --output <path>', `a folder, a name with ${INDEX} in it, or the sheet's file`)
    .option('--frames <start:end>', 'the frames from start up to end, counted from 0', ':')
    .option('--every <count>', 'only one in so many of those', numberOrText)
    .option('--sheet', 'write one picture, with the frames in a grid')
    .option('--columns <count>', 'across the sheet (default: about as many as rows)', numberOrText)
    .option('--cell-width <pixels>', `of each frame on the sheet (default: up to ${WIDEST_USUAL_CELL})`, numberIn('px'))
    .option('--overwrite', 'replace files that exist');
  addInputFlags(command).addHelpText('after', HELP).action(frames);
}

/** The frames that were asked for. They are numbered from 0 here, and `numberOf` gives one's number in the file. */
interface Selection extends FrameStream {
  /** `Infinity` for all that a pipe has. */
  readonly count: number;
  /** The first one's. */
  readonly size: Size;
  numberOf(index: number): number;
}

type EachFrame = (use: (image: KilnImage, index: number) => Promise<unknown>) => Promise<void>;

async function frames(input: string, options: FramesOptions): Promise<void> {
  const { sheet, overwrite = false } = options;
  parseRange(options.frames);
  const every = parseParameter('frames', '--every', integer(1, 2 ** 30).default(1), options.every);
  const pattern = patternOf(options, !options.frames.includes(':'));
  await withOpener(options, async (_, kiln, open) => {
    const opened = await open(await openInput(kiln, input));
    const whole = 'video' in opened ? opened.video : opened.animation;
    const selection = locateErrors('--frames', () => select(whole, options.frames, every));
    const { count: total, numberOf } = selection;
    const digits = Number.isFinite(whole.frameCount) ? Math.max(3, String(whole.frameCount - 1).length) : PIPE_DIGITS;
    const pathOf = (index: number): string =>
      sheet ? pattern : pattern.replaceAll(INDEX, String(numberOf(index)).padStart(digits, '0'));
    // Every name is checked first, so that a refusal leaves nothing behind.
    const checked = overwrite ? 0 : sheet || !Number.isFinite(total) ? 1 : total;
    for (let index = 0; index < checked; index++) await refuseExisting(pathOf(index));
    await withProgress(async ({ signal, onProgress }) => {
      let finished = 0;
      const each: EachFrame = (use) =>
        forEachFrame(selection, signal, async ({ node, index }) => {
          await use(new KilnImage(kiln.session, node), index);
          onProgress?.({ finished: ++finished, total });
        });
      if (sheet) return (await contactSheet(kiln, selection, each, options)).save(pattern, { overwrite });
      return each((image, index) => image.save(pathOf(index), { overwrite }));
    });
  });
}

function select(whole: KilnAnimation | KilnVideo, text: string, every: number): Selection {
  let range: FrameRange;
  let part: KilnAnimation | KilnVideo;
  if ('clip' in whole) {
    range = rangeIn(whole.frameCount, text);
    part = trimToFrames(whole, range);
  } else {
    const [start, end] = parseRange(text);
    part = whole.trim(start, end);
    const first = start < 0 ? whole.frameCount + start : start;
    range = { first, end: first + part.frameCount };
  }
  const source = 'clip' in part ? part.clip : part.source;
  return {
    repeats: source.repeats,
    warnings: source.warnings,
    arePages: source.arePages,
    count: Math.ceil((range.end - range.first) / every),
    size: { width: part.width, height: part.height },
    numberOf: (index) => range.first + index * every,
    async *frames(signal) {
      for await (const frame of framesOf(source, signal)) {
        if (frame.index % every === 0) yield { ...frame, index: frame.index / every };
      }
    },
  };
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

async function contactSheet(
  kiln: KilnEngine,
  { count, size, arePages }: Selection,
  each: EachFrame,
  options: FramesOptions,
): Promise<KilnImage> {
  if (!Number.isFinite(count)) throw new UsageError('--sheet needs an end to a pipe, such as --frames 0:100');
  const wantedColumns = parseParameter('frames', '--columns', SHEET_SETTING, options.columns);
  const wantedWidth = parseParameter('frames', '--cell-width', SHEET_SETTING, options.cellWidth);
  const columns = Math.min(count, wantedColumns ?? Math.ceil(Math.sqrt(count)));
  const cellWidth = wantedWidth ?? Math.min(size.width, WIDEST_USUAL_CELL);
  const { height: cellHeight } = lowerOperation(standIn({ ...size, format: 'u8', channels: 4 }), 'resize', {
    width: cellWidth,
  }).type;
  // Pages may have other shapes than the first.
  const box = {
    width: cellWidth,
    height: cellHeight,
    background: 'transparent',
    fit: arePages ? 'contain' : 'fill',
  } as const;

  const [across, down] = [cellWidth + CELL_GAP, cellHeight + CELL_GAP];
  const [width, height] = [columns * across - CELL_GAP, Math.ceil(count / columns) * down - CELL_GAP];
  checkPixelCount('the sheet', width, height, kiln.session.settings.maxPixels);
  const data = allocatePixels('u8', width * height);
  let colorSpace: KilnImage['colorSpace'] | undefined;
  await each(async (image, i) => {
    colorSpace ??= image.colorSpace;
    const cell = await image.resize(box).convert({ colorSpace }).pixels({ format: 'u8' });
    const corner = 4 * (Math.floor(i / columns) * down * width + (i % columns) * across);
    const to = { bytes: bytesOf(data.subarray(corner)), pitch: 4 * width };
    copyRows({ bytes: bytesOf(cell.data), pitch: 4 * cell.width }, to, 4 * cell.width, cell.height);
  });
  return kiln.fromPixels({ width, height, data, colorSpace }, { copy: false });
}
