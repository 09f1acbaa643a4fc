// What the video benchmarks share: footage made by program, and where their figures go.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeFrame } from './frames.mjs';

export const KILN = fileURLToPath(new URL('../../dist/cli/kiln.cjs', import.meta.url));
export const BT709 = '-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv'.split(' ');

/** Before the benchmark adds its own. */
const [LOAD] = loadavg();

export function ffmpeg(args, options) {
  return execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { maxBuffer: 2 ** 30, ...options });
}

/** A folder that is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

/** H.264 at 30 frames a second, of a camera that sways over a picture, with AAC sound. */
export function writeFootage(path, width, height, frameCount) {
  const [wide, high] = [width + 256, height + 128];
  const picture = `-f rawvideo -pix_fmt rgba -s ${wide}x${high} -r 30 -i - -f lavfi -i sine=duration=${frameCount / 30}`;
  const sway = `crop=${width}:${height}:128+128*sin(n/40):64+64*sin(n/27)`;
  const filters = `scale=out_color_matrix=bt709,format=yuv420p,loop=${frameCount - 1}:1,${sway}`;
  ffmpeg([...picture.split(' '), '-vf', filters, ...BT709, '-preset', 'veryfast', '-crf', '20', path], {
    input: makeFrame('photo', wide, high).data,
  });
}

export function writeFigures(path, figures) {
  const machine = { cores: availableParallelism(), cpu: cpus()[0]?.model.trim(), load: LOAD };
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
  writeFileSync(path, `${JSON.stringify({ machine, ...figures }, rounded, 1)}\n`);
}
