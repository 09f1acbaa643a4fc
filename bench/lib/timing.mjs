const WARM_UPS = 3;
/** Slow work stops early, but never before this many runs. */
const FEWEST_RUNS = 3;
const PATIENCE_MS = 1500;

/** `run` gives one time, in milliseconds. The spread is the distance between the quartiles. */
export async function measure(run, runs, heater) {
  await run();
  await heater?.warmUp();
  const started = performance.now();
  const hasTime = () => performance.now() - started < PATIENCE_MS;
  for (let i = 1; i < WARM_UPS && hasTime(); i++) await run();
  const times = [];
  while (times.length < runs && (times.length < FEWEST_RUNS || hasTime())) {
    await heater?.burst();
    times.push(await run());
  }
  times.sort((a, b) => a - b);
  const quantile = (part) => times[Math.round(part * (times.length - 1))];
  return { ms: quantile(0.5), spread: quantile(0.75) - quantile(0.25), runs: times.length };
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
