import { createEngine } from 'kiln-gpu';
import { makeFrame, spareFor } from './frames.mjs';
import { measure, wallTime } from './timing.mjs';

/** The workers start in the background, during an engine's first requests. */
const WORKERS_START_MS = 300;

export async function warmCpuEngine(threads) {
  const kiln = await createEngine({ backend: 'cpu', threads });
  const blurred = kiln.fromPixels(makeFrame('photo', 1920, 1080)).gaussianBlur(3);
  const deadline = performance.now() + WORKERS_START_MS;
  while (performance.now() < deadline) await blurred.pixels({ into: spareFor(blurred) });
  return kiln;
}

/** The peers are given RGB, so Kiln is told as much, and need not look for transparency. */
export function imageOf(kiln, pixels) {
  return kiln.fromPixels(pixels, { copy: false, opaque: pixels.opaque });
}

/** Gives the `timing` of `compute`, and the checked `result` that `read` gives afterwards. */
async function timeChecked(row, pixels, { runs, unchecked }, compute, read) {
  const timing = {};
  try {
    Object.assign(timing, await measure(() => wallTime(compute), runs));
    const result = await read();
    if (!unchecked) await row.verify(pixels, result);
    return { timing, result };
  } catch (error) {
    return { timing: { ...timing, failure: error.message } };
  }
}

/** Times a row by the clock, from pixels in an array to pixels in another that is reused. */
export function timeRoundTrip(kiln, row, pixels, options) {
  let result;
  async function compute() {
    const image = imageOf(kiln, pixels).apply(row.stepsFor(pixels));
    result = await image.pixels({ into: result?.data ?? spareFor(image) });
  }
  return timeChecked(row, pixels, options, compute, () => result);
}

/** The same from one kept result to another, both in memory that the CPU backend's workers can reach. */
async function timeBetweenKept(kiln, row, pixels, options) {
  // Keeping a source would leave it where it is.
  const source = imageOf(kiln, pixels).invert().invert().keep();
  let result;
  function compute() {
    result?.dispose();
    result = source.apply(row.stepsFor(pixels)).keep();
    return result.ready();
  }
  const { timing } = await timeChecked(row, pixels, options, compute, () => result.pixels());
  for (const image of [source, result]) image?.dispose();
  return timing;
}

/** On the CPU backend, with the timing between kept images beside that between arrays. */
export async function timeCpuTrips(kiln, row, pixels, options) {
  const kept = await timeBetweenKept(kiln, row, pixels, options);
  const { timing, result } = await timeRoundTrip(kiln, row, pixels, options);
  return { timing: { failure: kept.failure, ...timing, kept }, result };
}
