import type { Command } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import { type FileInfo, infoOf } from '../../api/files/info.js';
import { shownDelay } from '../../api/frames/frame-stream.js';
import type { Histogram, Stats } from '../../api/image/measurements.js';
import type { OpenedVideo } from '../../api/video/opening.js';
import { formatBytes } from '../../core/memory.js';
import { isOpaque } from '../../core/pixels.js';
import type { AnimationIndex } from '../../formats/animation-index.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import { addInputFlags, type InputFlags, withOpener } from '../io/animation-input.js';
import { openInput } from '../io/input.js';
import { describeVideo, videoFacts } from '../reports/video-report.js';
import { print, printable, printJson, table } from '../terminal.js';

interface InfoOptions extends InputFlags {
  json?: boolean;
  header?: boolean;
}

const BARS = ' ▁▂▃▄▅▆▇█';
const CHART_COLUMNS = 64;
const CHART_LINES = 3;

export function addInfo(program: Command): void {
  const command = program
    .command('info')
    .description(
      "show an image's size, format, metadata, statistics and histogram, and an animation's or a video's frames",
    )
    .argument('<input>', 'an image or a video, or - for stdin')
    .option('--header', 'show only what the header says, and decode nothing')
    .option('--json', 'print JSON');
  addInputFlags(command).action(info);
}

function info(input: string, options: InfoOptions): Promise<void> {
  return withOpener(options, async (_, kiln, open) => {
    const given = await openInput(kiln, input);
    if (options.header && 'bytes' in given) return printHeader(given, options);
    const opened = await open(given);
    if ('video' in opened) return printVideo(kiln, opened, 'size' in given ? given.size : undefined, options);
    const { file, animation, format, index } = opened;
    const { frameCount, colorSpace, density, takenAt, camera } = await infoOf(file);
    const header = { colorSpace, density, takenAt, camera, pageCount: format === 'tiff' ? frameCount : undefined };
    const { image } = await animation.frame(0);
    const { stats, histogram } = await kiln.run({ stats: image.stats(), histogram: image.histogram() });
    const { width, height, format: pixelFormat, gray } = image.node.type;
    const opaque = image.node.type.opaque || (index !== undefined && isOpaque((await image.pixels()).data));
    const bytes = file.bytes.length;
    if (options.json) {
      const still = { file: file.name, bytes, format, width, height, pixelFormat, opaque, gray, stats, histogram };
      printJson({ ...still, ...header, ...(index && animationData(index)), warnings: animation.warnings });
      return;
    }
    const kind = `${pixelFormat} ${gray ? 'grey' : 'colour'}${opaque ? '' : ' with transparency'}`;
    print(`${printable(file.name)}: ${format}, ${width}×${height}, ${kind}, ${formatBytes(bytes)}`);
    printFacts(header);
    if (index) print(`${describeFrames(index)}${index.frames.length > 1 ? '\n\nThe first frame:' : ''}`);
    print(`\n${describeStats(stats)}\n\n${drawHistogram(histogram)}`);
  });
}

async function printVideo(
  kiln: KilnEngine,
  opened: OpenedVideo,
  bytes: number | undefined,
  options: InfoOptions,
): Promise<void> {
  const facts = await videoFacts(opened, bytes);
  const image = options.header ? undefined : (await opened.video.frameAt(0)).image;
  const measured = image && (await kiln.run({ stats: image.stats(), histogram: image.histogram() }));
  if (options.json) return printJson({ ...facts, ...measured, warnings: opened.video.warnings });
  print(describeVideo(facts));
  if (measured) print(`\nThe first frame:\n\n${describeStats(measured.stats)}\n\n${drawHistogram(measured.histogram)}`);
}

async function printHeader(file: LoadedFile, { json }: InfoOptions): Promise<void> {
  const [found, bytes] = [await infoOf(file), file.bytes.length];
  const { format, width, height, frameCount } = found;
  if (json) return printJson({ file: file.name, bytes, ...found });
  const frames = frameCount > 1 && format !== 'tiff' ? `, ${frameCount} frames` : '';
  print(`${printable(file.name)}: ${format}, ${width}×${height}${frames}, ${formatBytes(bytes)}`);
  printFacts({ ...found, pageCount: format === 'tiff' ? frameCount : undefined });
}

/** Only those that there are, and that are not the usual ones. */
function printFacts({
  pageCount = 1,
  colorSpace,
  density,
  takenAt,
  camera,
}: Partial<FileInfo> & { pageCount?: number }): void {
  const sides = density && [...new Set([density.x, density.y].map((it) => Number(it.toFixed(2))))];
  const facts = {
    pages: pageCount > 1 && `${pageCount}`,
    'colour space': colorSpace !== 'srgb' && colorSpace,
    density: sides && `${sides.join('×')} dpi`,
    taken: takenAt,
    camera: camera && printable(Object.values(camera).join(' ')),
  };
  for (const [name, value] of Object.entries(facts)) if (value) print(`${name}: ${value}`);
}

/** JSON has no Infinity. */
function animationData({ frames, repeats }: AnimationIndex): object {
  return {
    frameCount: frames.length,
    repeats: Number.isFinite(repeats) ? repeats : 'forever',
    frames: frames.map(({ region, delayMs, disposal }) => ({ ...region, delayMs, disposal })),
  };
}

function describeFrames({ frames, repeats }: AnimationIndex): string {
  const seconds = frames.reduce((total, { delayMs }) => total + shownDelay(delayMs), 0) / 1000;
  const plays = repeats === 0 ? 'once' : Number.isFinite(repeats) ? `${repeats + 1} times` : 'for ever';
  const summary = frames.length === 1 ? '1 frame' : `${frames.length} frames in ${seconds} s, played ${plays}`;
  const rows = frames.map(({ region: { x, y, width, height }, delayMs, disposal }, i) =>
    [i, x, y, width, height, `${delayMs} ms`, disposal].map(String),
  );
  return `${summary}\n\n${table([['frame', 'x', 'y', 'width', 'height', 'delay', 'disposal'], ...rows], [0, 1, 2, 3, 4, 5])}`;
}

function describeStats({ meanLuminance, ...channels }: Stats): string {
  const rows = Object.entries(channels).map(([name, { min, max, mean, deviation }]) => [
    name,
    ...[min, max, mean, deviation].map((value) => value.toFixed(3)),
  ]);
  const luminance = ['luminance', '', '', meanLuminance.toFixed(3)];
  return table([['', 'min', 'max', 'mean', 'deviation'], ...rows, luminance], [1, 2, 3, 4]);
}

function drawHistogram(histogram: Histogram): string {
  const rows = Object.entries(histogram).flatMap(([name, counts]) => {
    const perColumn = counts.length / CHART_COLUMNS;
    const columns = Array.from({ length: CHART_COLUMNS }, (_, i) =>
      counts.subarray(i * perColumn, (i + 1) * perColumn).reduce((total, count) => total + count),
    );
    const tallest = Math.max(1, ...columns);
    const eighths = columns.map((count) => Math.ceil((count / tallest) * 8 * CHART_LINES));
    return Array.from({ length: CHART_LINES }, (_, line) => {
      const below = 8 * (CHART_LINES - 1 - line);
      return [below === 0 ? name : '', eighths.map((it) => BARS[Math.min(8, Math.max(0, it - below))]).join('')];
    });
  });
  return table([...rows, ['', `0${'1'.padStart(CHART_COLUMNS - 1)}`]]);
}
