// Decodes GIFs to finished RGBA frames with Kiln, sharp and gifuct-js, and checks that all three agree.
//
//   node bench/gif.mjs [--backend cpu|gpu] [--runs N] [--json FILE] [more.gif ...]

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import sharp from 'sharp';
import { sampleGifs } from './lib/gifs.mjs';
import { wallTime } from './lib/timing.mjs';

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'cpu' },
    runs: { type: 'string', default: '7' },
    json: { type: 'string' },
  },
});

const kiln = await createEngine({ backend: options.backend });
const gifuct = await import('gifuct-js').catch(() => undefined);
// Otherwise libvips answers a repeated call from its cache.
sharp.cache(false);

/** Each calls `show` with every finished frame, in an array that the caller may change. It is reused where it can be. */
const DECODERS = {
  async kiln(bytes, show) {
    const animation = await kiln.openAnimation(bytes);
    const into = new Uint8ClampedArray(4 * animation.width * animation.height);
    for await (const { image } of animation.frames()) show((await image.pixels({ into })).data);
  },

  async sharp(bytes, show) {
    const file = sharp(bytes, { animated: true, limitInputPixels: false });
    const { data, info } = await file.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    const frameBytes = 4 * info.width * (info.pageHeight ?? info.height);
    for (let at = 0; at < data.length; at += frameBytes) show(data.subarray(at, at + frameBytes));
  },

  ...(gifuct && { 'gifuct-js': playWithGifuct }),
};

/** gifuct-js gives patches. Its own RGBA patches are slower than this lookup, so they are not asked for. */
function playWithGifuct(bytes, show) {
  const file = gifuct.parseGIF(bytes);
  const { width, height } = file.lsd;
  const canvas = new Uint32Array(width * height);
  const finished = new Uint32Array(width * height);
  for (const stored of file.frames.filter(({ image }) => image)) {
    const { dims, pixels, colorTable, transparentIndex, disposalType } = gifuct.decompressFrame(
      stored,
      file.gct,
      false,
    );
    const colors = Uint32Array.from(colorTable, ([r, g, b]) => 0xff000000 | (b << 16) | (g << 8) | r);
    const before = disposalType === 3 ? canvas.slice() : undefined;
    const [across, down] = [Math.min(dims.width, width - dims.left), Math.min(dims.height, height - dims.top)];
    const rowStart = (y) => (dims.top + y) * width + dims.left;
    for (let y = 0; y < down; y++) {
      for (let x = 0, from = y * dims.width, to = rowStart(y); x < across; x++) {
        if (pixels[from + x] !== transparentIndex) canvas[to + x] = colors[pixels[from + x]];
      }
    }
    finished.set(canvas);
    show(new Uint8Array(finished.buffer));
    if (before) canvas.set(before);
    if (disposalType === 2) for (let y = 0; y < down; y++) canvas.fill(0, rowStart(y), rowStart(y) + across);
  }
}

async function checksums(decode, bytes) {
  const sums = [];
  await decode(bytes, (frame) => sums.push(createHash('sha1').update(frame).digest('hex')));
  return sums;
}

/** The decoders take turns, so that a busy moment of the machine falls on them alike. */
async function medianTimes(bytes) {
  const times = Object.fromEntries(Object.keys(DECODERS).map((name) => [name, []]));
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [name, decode] of Object.entries(DECODERS))
      times[name].push(await wallTime(() => decode(bytes, () => {})));
  }
  const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

const files = paths.length > 0 ? paths.map((path) => [basename(path), readFileSync(path)]) : sampleGifs();
const results = [];
console.log(`${kiln.description}${gifuct ? '' : '; gifuct-js is missing'}`);
for (const [name, bytes] of files) {
  const expected = await checksums(DECODERS.kiln, bytes);
  const notes = [];
  for (const [peer, decode] of Object.entries(DECODERS).slice(1)) {
    if (!isDeepStrictEqual(await checksums(decode, bytes), expected)) notes.push(`  DIFFERS from ${peer}`);
  }
  // The peers paint the background colour or mistake a disposal in some files, but in none of the samples.
  if (notes.length > 0 && paths.length === 0) process.exitCode = 1;
  const { kiln: ms, ...peers } = await medianTimes(bytes);
  const ratios = Object.entries(peers).map(([peer, it]) => `${(ms / it).toFixed(2)} × ${peer} (${it.toFixed(1)} ms)`);
  console.log(`  ${name.padEnd(40)}${ms.toFixed(1).padStart(8)} ms  ${ratios.join('  ')}${notes.join('')}`);
  results.push({ name, frames: expected.length, ms, peers });
}
if (options.json) writeFileSync(options.json, JSON.stringify({ device: kiln.description, results }, null, 1));
await kiln.dispose();
