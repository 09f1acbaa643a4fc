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

function sharedCopyOf(data) {
  const copy = new Uint8ClampedArray(new SharedArrayBuffer(data.length));
  copy.set(data);
  return copy;
}

/**
 * Times a row by the clock, from pixels in an array to pixels in another that is reused. Gives its `timing` and its
 * checked `result`. With `shared`, both arrays are in memory that the CPU backend's workers can see.
 */
export async function timeRoundTrip(kiln, row, pixels, { runs, unchecked, shared }) {
  const place = shared ? sharedCopyOf : (data) => data;
  const source = { ...pixels, data: place(pixels.data) };
  const chain = () => imageOf(kiln, source).apply(row.stepsFor(source));
  const timing = {};
  try {
    const into = place(spareFor(chain()));
    let result;
    async function compute() {
      result = await chain().pixels({ into });
    }
    Object.assign(timing, await measure(() => wallTime(compute), runs));
    if (!unchecked) await row.verify(pixels, result);
    return { timing, result };
  } catch (error) {
    return { timing: { ...timing, failure: error.message } };
  }
}

/** The same on the CPU backend, with the timing on shared arrays beside that on ordinary ones. */
export async function timeCpuTrips(kiln, row, pixels, options) {
  const { timing: shared } = await timeRoundTrip(kiln, row, pixels, { ...options, shared: true });
  const { timing, result } = await timeRoundTrip(kiln, row, pixels, options);
  return { timing: { failure: shared.failure, ...timing, shared }, result };
}
