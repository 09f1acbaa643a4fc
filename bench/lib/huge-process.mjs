// Blurs, equalises and halves one large photo, checks the result, and prints the time and the peak memory as JSON.
//
//   node bench/lib/huge-process.mjs BACKEND WIDTH HEIGHT

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { createEngine } from 'kiln-gpu';
import { makeFrame, mirrored, SCENE_HEIGHT, SCENE_WIDTH } from './frames.mjs';
import { summarize, wallTime } from './timing.mjs';

const RUNS = 2;
/** Within this of a seam, the single picture repeats its edge where the large one mirrors. */
const MARGIN = 10;
/** Those pixels also move the histogram a little. */
const LEVELS = 3;

const [backend, ...sides] = process.argv.slice(2);

async function openEngine() {
  if (backend === 'cpu') return createEngine({ backend });
  const { findAdapter } = await import('./device.mjs');
  // Asking for nothing gives WebGPU's default limits.
  return createEngine({ device: await (await findAdapter()).requestDevice() });
}

/** On Linux, maxRSS starts at the parent's. */
function peakBytes() {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}

/** The photo is one picture over and over, so its result must be that picture's result over and over. */
function check(large, single) {
  const isInside = (at, size) => at >= MARGIN && at < size - MARGIN;
  for (let i = 0; i < large.data.length; i += 1009) {
    const [x, y] = [(i >> 2) % large.width, Math.floor(i / 4 / large.width)];
    const [u, v] = [mirrored(x, single.width), mirrored(y, single.height)];
    const gap = Math.abs(large.data[i] - single.data[4 * (v * single.width + u) + (i % 4)]);
    if (isInside(u, single.width) && isInside(v, single.height)) assert.ok(gap <= LEVELS, `${x}, ${y} is ${gap} off`);
  }
}

const kiln = await openEngine();
const change = (pixels, into) =>
  kiln
    .fromPixels(pixels, { copy: false })
    .gaussianBlur(3)
    .equalize()
    .resize({ width: pixels.width / 2 })
    .pixels({ into });

const single = await change(makeFrame('photo', SCENE_WIDTH, SCENE_HEIGHT));
const photo = makeFrame('photo', ...sides.map(Number));
const result = await change(photo);
const times = [];
for (let i = 0; i < RUNS; i++) times.push(await wallTime(() => change(photo, result.data)));
check(result, single);
console.log(JSON.stringify({ ...summarize(times), peakBytes: peakBytes() }));
await kiln.dispose();
kiln.device?.destroy();
