/** Slow work stops early, but never before this many runs. */
const FEWEST_RUNS = 3;
const PATIENCE_MS = 400;
/** WebAssembly and JavaScript are optimised only once they have run for a while. A device needs no such thing. */
const WARM_UPS = { host: 30, device: 2 };
/** Work on a device is repeated back to back for about this long, between one pair of timestamps. */
const BATCH_MS = 2;
const MOST_REPEATS = 50;

/** The median, and the distance between the quartiles. */
export function summarize(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const quantile = (part) => sorted[Math.round(part * (sorted.length - 1))];
  return { ms: quantile(0.5), spread: quantile(0.75) - quantile(0.25), runs: sorted.length };
}

/** `run` gives one time, in milliseconds. */
export async function measure(run, runs, heater, warmUps = WARM_UPS.host) {
  await run();
  await heater?.warmUp();
  const started = performance.now();
  const hasTime = (part) => performance.now() - started < part * PATIENCE_MS;
  const second = await run();
  // A slow run is too dear to throw away, and the first has warmed it up.
  const times = hasTime(0.25) ? [] : [second];
  for (let i = 2; i < warmUps && hasTime(0.25); i++) await run();
  while (times.length < runs && (times.length < FEWEST_RUNS || hasTime(1))) times.push(await run());
  return summarize(times);
}

/** The steady state of work on a device. `timeRepeats(n)` runs it n times back to back, and gives the time of one. */
export async function measureRepeats(timeRepeats, runs, heater) {
  let repeats = 1;
  async function batch() {
    const ms = await timeRepeats(repeats);
    repeats = Math.min(MOST_REPEATS, Math.ceil(BATCH_MS / ms));
    return ms;
  }
  return measure(batch, runs, heater, WARM_UPS.device);
}

export async function wallTime(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** The time that the last request's kernels took: by timestamps on the GPU, and by the clock on the CPU. */
export function kernelTime({ lastProfile }) {
  return lastProfile.gpuMs ?? lastProfile.waitMs;
}

/** Computes an image or array afresh, leaves it with the backend, and gives its kernels' time. */
export async function timeKernels(kiln, lazy) {
  const kept = lazy.keep();
  await kept.ready();
  kept.dispose();
  return kernelTime(kiln);
}
