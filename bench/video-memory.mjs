// Converts or reads 300 and then 3,000 frames, each in a process of its own, and compares their peak memory.
//
//   node bench/video-memory.mjs [--backend cpu|gpu] [--size 1280x720] [--json FILE]

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ffmpeg, scratchFolder, writeFigures, writeFootage } from './lib/video-clips.mjs';

const MOST_GROWTH = 1.2;
const MIB = 2 ** 20;

const { values: options } = parseArgs({
  options: {
    backend: { type: 'string', default: 'cpu' },
    size: { type: 'string', default: '1280x720' },
    json: { type: 'string' },
  },
});

const WORK = {
  'MP4 to MP4, with sound': 'await video.save(path + ".mp4")',
  'MP4 to a Y4M pipe': 'await video.save(new WritableStream(), { format: "y4m", mute: true })',
  'MP4 to pixels, frame by frame': 'for await (const { image } of video.frames()) await image.pixels()',
};

// A child starts with its parent's maxRSS, so it samples its own.
const scriptOf = (work) => `
  import { createEngine } from ${JSON.stringify(import.meta.resolve('kiln-gpu'))};
  const [backend, path] = process.argv.slice(1);
  const kiln = await createEngine({ backend });
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 5).unref();
  const video = (await kiln.openVideo(path)).map((image) => (sample(), image.gaussianBlur(1).saturate(1.2)));
  ${work};
  await kiln.dispose();
  console.log(sample());`;

const folder = scratchFolder();
const files = ['short.mp4', 'long.mp4'].map((name) => join(folder, name));
writeFootage(files[0], ...options.size.split('x').map(Number), 300);
ffmpeg(['-stream_loop', '9', '-i', files[0], '-c', 'copy', files[1]]);

const rows = Object.entries(WORK).map(([name, work]) => {
  const script = ['--input-type=module', '-e', scriptOf(work), options.backend];
  const [short, long] = files.map((path) => Number(execFileSync(process.execPath, [...script, path])) / MIB);
  console.log(
    `${name}: ${short.toFixed(0)} MiB for 300 frames, ${long.toFixed(0)} for 3,000: ${(long / short).toFixed(2)} ×`,
  );
  if (long > MOST_GROWTH * short) process.exitCode = 1;
  return { name, short, long };
});
if (options.json) writeFigures(options.json, { backend: options.backend, size: options.size, most: MOST_GROWTH, rows });
