// Encodes clips as GIFs with Kiln, sharp, FFmpeg's palette filters and gifsicle, and gives each one's bytes, PSNR and
// time. For each of sharp's settings it also finds the lowest quality at which Kiln's PSNR is as high.
//
//   node bench/gif-encoding.mjs [--backend cpu|gpu] [--frames N] [--json FILE] [more.gif ...]
//
// A GIF that is named is first resized to half, which gives it true colours.

import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import sharp from 'sharp';
import { footage, screencast, sticker } from './lib/clips.mjs';

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'cpu' },
    frames: { type: 'string', default: '60' },
    json: { type: 'string' },
  },
});

const SHARP_SETTINGS = {
  sharp: {},
  'sharp, no dithering': { dither: 0 },
  'sharp, no dithering, lossy': { dither: 0, interFrameMaxError: 4 },
};
const FFMPEG_FILTERS = 'split[a][b];[a]palettegen[p];[b][p]paletteuse';
const QUALITIES = [40, 50, 60, 70, 75, 80, 85, 90, 93, 96, 98, 99, 100];

const kiln = await createEngine({ backend: options.backend });
sharp.cache(false);

function rendered(name, { width, height, frameAt }) {
  const frames = Array.from({ length: Number(options.frames) }, (_, t) => frameAt(t));
  return { name, width, height, frames };
}

async function halved(path) {
  const animation = (await kiln.openAnimation(path)).map((image) => image.resize({ scale: 0.5 }));
  const frames = [];
  for await (const { image } of animation.frames()) {
    frames.push((await image.pixels()).data.map((level, i, all) => (all[i | 3] < 128 ? 0 : i % 4 < 3 ? level : 255)));
  }
  return { name: basename(path), width: animation.width, height: animation.height, frames };
}

/** Over the colours of all frames, as libvips decodes them. A clear pixel counts as black. */
async function psnrOf(file, { frames }) {
  const shown = await sharp(file, { animated: true, limitInputPixels: false }).ensureAlpha().raw().toBuffer();
  // FFmpeg leaves out a frame that repeats the one before, and then cannot be judged.
  if (shown.length !== frames.length * frames[0].length) return Number.NaN;
  let error = 0;
  for (const [t, frame] of frames.entries()) {
    for (let i = 0, at = t * frame.length; i < frame.length; i++, at++) {
      if (i % 4 < 3) error += ((shown[at | 3] && shown[at]) - frame[i]) ** 2;
    }
  }
  return 10 * Math.log10((255 ** 2 * 0.75 * shown.length) / error);
}

/** Nothing, where the program is missing. */
function run(command, args, input) {
  const { status, stdout } = spawnSync(command, args, { input, maxBuffer: 2 ** 30 });
  return status === 0 ? stdout : undefined;
}

async function compare(clip) {
  const { width, height, frames } = clip;
  const all = Buffer.concat(frames.map((frame) => Buffer.from(frame.buffer)));
  const rows = [];
  async function measure(encoder, encode) {
    const start = performance.now();
    const file = await encode();
    const ms = performance.now() - start;
    return file
      ? { encoder, bytes: file.length, psnr: await psnrOf(file, clip), ms, file }
      : { encoder, missing: true };
  }
  const withKiln = (quality) => () =>
    kiln
      .fromFrames(
        frames.map((data) => kiln.fromPixels({ width, height, data }, { copy: false })),
        { delayMs: 40 },
      )
      .encode('gif', { quality });

  const ladder = [];
  for (const quality of QUALITIES)
    ladder.push({ ...(await measure(`Kiln, quality ${quality}`, withKiln(quality))), quality });
  rows.push(await measure('Kiln', withKiln(undefined)));
  const raw = { width, height: height * frames.length, pageHeight: height, channels: 4 };
  for (const [name, settings] of Object.entries(SHARP_SETTINGS)) {
    const theirs = await measure(name, () =>
      sharp(all, { raw, limitInputPixels: false })
        .gif({ keepDuplicateFrames: true, ...settings })
        .toBuffer(),
    );
    const { quality, bytes, ms } = ladder.find(({ psnr }) => psnr >= theirs.psnr) ?? {};
    rows.push({ ...theirs, match: quality && { quality, bytes, ms } });
  }
  const input = ['-v', 'error', '-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-i', '-'];
  rows.push(
    await measure('FFmpeg', () => run('ffmpeg', [...input, '-filter_complex', FFMPEG_FILTERS, '-f', 'gif', '-'], all)),
  );
  // It has no quantiser for true colour, so it gets Kiln's file to improve on.
  rows.push(await measure("gifsicle -O3, on Kiln's", () => run('gifsicle', ['-O3'], rows[0].file)));
  return rows.map(({ file: _, ...row }) => row);
}

function describe({ encoder, missing, bytes, psnr, ms, match }) {
  if (missing) return `  ${encoder.padEnd(28)}missing`;
  const own = `${String(bytes).padStart(9)} B ${psnr.toFixed(1).padStart(6)} dB ${ms.toFixed(0).padStart(6)} ms`;
  const beside =
    match &&
    `Kiln at ${match.quality}: ${(match.bytes / bytes).toFixed(2)} × the bytes, ${(match.ms / ms).toFixed(2)} × the time`;
  return `  ${encoder.padEnd(28)}${own}  ${beside ?? (encoder in SHARP_SETTINGS ? 'Kiln does not reach it' : '')}`;
}

const SAMPLES = {
  footage: () => footage(480, 270),
  screencast: () => screencast(1280, 720),
  sticker: () => sticker(128),
};
const results = [];
console.log(kiln.description);
for (const source of paths.length > 0 ? paths : Object.keys(SAMPLES)) {
  const clip = paths.length > 0 ? await halved(source) : rendered(source, SAMPLES[source]());
  const name = `${clip.name}, ${clip.frames.length} frames of ${clip.width}×${clip.height}`;
  results.push({ name, rows: await compare(clip) });
  console.log([name, ...results.at(-1).rows.map(describe)].join('\n'));
}
const machine = { device: kiln.description, cpu: cpus()[0]?.model.trim() };
const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ machine, results }, rounded, 1)}\n`);
await kiln.dispose();
