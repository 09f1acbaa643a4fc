import type { Command } from 'commander';
import { KilnImage } from '../../api/image.js';
import type { Histogram, Stats } from '../../api/measurements.js';
import { decodeFile } from '../../api/opening.js';
import type { EngineOptions } from '../../api/options.js';
import { nodeOfPicture } from '../../api/pixel-io.js';
import { formatBytes } from '../../core/memory.js';
import { backendOption, loadInput, withEngine } from '../common.js';
import { print, printable, printJson, table } from '../terminal.js';

const BARS = ' ▁▂▃▄▅▆▇█';
const CHART_COLUMNS = 64;
const CHART_LINES = 3;

export function addInfo(program: Command): void {
  program
    .command('info')
    .description("show an image's size, format, statistics and histogram")
    .argument('<input>', 'an image file, or - for stdin')
    .option('--json', 'print JSON')
    .addOption(backendOption())
    .action(info);
}

function info(input: string, { backend, json }: { backend: EngineOptions['backend']; json?: boolean }): Promise<void> {
  return withEngine({ backend }, async (kiln) => {
    const file = await loadInput(kiln, input);
    const picture = await decodeFile(kiln.session, file);
    const image = new KilnImage(kiln.session, nodeOfPicture(picture));
    const { stats, histogram } = await kiln.run({ stats: image.stats(), histogram: image.histogram() });
    const { width, height, fileFormat: format, opaque, gray } = picture;
    const bytes = file.bytes.length;
    if (json) {
      printJson({
        file: file.name,
        bytes,
        format,
        width,
        height,
        pixelFormat: image.format,
        opaque,
        gray,
        stats,
        histogram,
      });
      return;
    }
    const kind = `${image.format} ${gray ? 'grey' : 'colour'}${opaque ? '' : ' with transparency'}`;
    print(`${printable(file.name)}: ${format}, ${width}×${height}, ${kind}, ${formatBytes(bytes)}`);
    print(`\n${describeStats(stats)}\n\n${drawHistogram(histogram)}`);
  });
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
