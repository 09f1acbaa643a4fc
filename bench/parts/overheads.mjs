// What the GPU backend costs the host: planning and encoding, transfers, and how much of a stream's kernels they hide.

import assert from 'node:assert/strict';
import { createEngine } from 'kiln-gpu';
import { openDevice } from '../lib/device.mjs';
import { makeFrame, sidesOf, spareFor } from '../lib/frames.mjs';
import { imageRow } from '../lib/image-row.mjs';
import { framesFor, timeHostCopy } from '../lib/rig.mjs';
import { imageOf } from '../lib/round-trip.mjs';
import { chosen, rowsNamed } from '../lib/rows.mjs';
import { judge } from '../lib/targets.mjs';
import { measure, summarize, wallTime } from '../lib/timing.mjs';

const MIXED_STEPS = [
  { op: 'resize', width: 48 },
  { op: 'median', radius: 1 },
  { op: 'gaussianBlur', sigma: 2 },
  { op: 'saturate', amount: 1.4 },
  { op: 'sobel' },
];
/** The first half lets the JavaScript engine optimise. */
const REQUESTS = 1000;
const PATIENCE_MS = 3000;
const STREAM_FRAMES = 9;

async function timePlanning(kiln, image, steps) {
  const profiles = [];
  const deadline = performance.now() + PATIENCE_MS;
  while (profiles.length < REQUESTS && performance.now() < deadline) {
    const started = performance.now();
    const kept = image.apply(steps).keep();
    const buildMs = performance.now() - started;
    await kept.ready();
    kept.dispose();
    profiles.push({ ...kiln.lastProfile, buildMs });
  }
  const phase = (key) => summarize(profiles.slice(profiles.length >> 1).map((profile) => profile[key]));
  const [timing, buildMs, submitMs] = [phase('encodeMs'), phase('buildMs').ms, phase('submitMs').ms];
  const remark = `building the chain takes ${buildMs.toFixed(3)} ms more, and the driver ${submitMs.toFixed(3)}`;
  return { ...timing, buildMs, submitMs, remark, must: judge(timing.ms, 0.2, 'ms', 1) };
}

async function* planning() {
  // Without timestamps, a profile holds only the host's times, and the commands are those of an ordinary engine.
  const device = await openDevice({ timestamps: false });
  const kiln = await createEngine({ device, profile: true });
  const image = kiln.fromPixels(makeFrame('photo', 64, 64));
  const [colourRow] = await rowsNamed(['five colour steps']);
  yield { name: 'plan and encode five colour steps', ...(await timePlanning(kiln, image, colourRow.stepsFor(image))) };
  yield { name: 'plan and encode five mixed steps', ...(await timePlanning(kiln, image, MIXED_STEPS)) };
  await kiln.dispose();
  device.destroy();
}

async function* transfers(kiln, options) {
  for (const [size, frame] of framesFor(options, [['8k', 'noise']])) {
    const pixels = makeFrame(frame, ...sidesOf(size));
    const into = spareFor(pixels);
    const copyMs = (await timeHostCopy(pixels.data, options.runs)).ms;
    let kept;
    function upload(opaque) {
      kept?.dispose();
      return wallTime(() => {
        kept = kiln.fromPixels(pixels, { copy: false, opaque }).keep();
        return kept.ready();
      });
    }
    const runs = {
      upload: () => upload(pixels.opaque),
      'upload, looking for transparency': () => upload(false),
      download: () => wallTime(() => kept.pixels({ into })),
    };
    for (const [name, run] of Object.entries(runs)) {
      const timing = await measure(run, options.runs);
      yield { name, size, ...timing, copyMs, must: judge(timing.ms, 1.25, 'copy', copyMs) };
    }
    kept.dispose();
    assert.equal(Buffer.compare(...[into, pixels.data].map((it) => Buffer.from(it.buffer, 0, it.length))), 0);
  }
}

/** The time for each frame, from pixels to pixels, with `lanes` frames under way at once. */
async function timeStream(kiln, row, pixels, lanes) {
  const results = Array.from({ length: lanes }, () => ({ ...pixels, data: pixels.data.slice() }));
  async function lane({ data }) {
    for (let i = 0; i < STREAM_FRAMES / lanes; i++) {
      await imageOf(kiln, pixels).apply(row.stepsFor(pixels)).pixels({ into: data });
    }
  }
  const timing = await measure(async () => (await wallTime(() => Promise.all(results.map(lane)))) / STREAM_FRAMES, 3);
  for (const result of results) await row.verify(pixels, result);
  return timing;
}

async function* stream(kiln, options, rig) {
  const [[size, frame]] = framesFor(options, [['4k', 'noise']]);
  const stage = await rig.stage(size, frame);
  // Its kernel is slow enough beside the transfers for any overlap to show.
  const heavy = imageRow({ name: 'bilateral 33×33', steps: [{ op: 'bilateral', radius: 16 }], reach: 16 });
  const { ms, spread } = (await rig.time(heavy, stage)).entry;
  const [light] = await rowsNamed(['invert']);
  const bare = await timeStream(kiln, light, stage.pixels, 3);
  yield { name: 'stream: transfers alone', size, ...bare };
  yield { name: 'stream: a heavy kernel alone', size, ms, spread };
  yield { name: 'stream: both, one frame at a time', size, ...(await timeStream(kiln, heavy, stage.pixels, 1)) };
  const timing = await timeStream(kiln, heavy, stage.pixels, 3);
  // With no overlap a frame takes the sum of the two, and with a perfect one the longer.
  const must = judge(timing.ms, 1, 'half of the shorter hidden', bare.ms + ms - Math.min(bare.ms, ms) / 2);
  yield { name: 'stream: both, three frames in flight', size, ...timing, must };
}

export default async function* overheads(options, rig) {
  if (!rig.device) return;
  const kiln = await createEngine({ device: rig.device });
  for (const part of chosen([planning, transfers, stream], options)) yield* part(kiln, options, rig);
  await kiln.dispose();
}
