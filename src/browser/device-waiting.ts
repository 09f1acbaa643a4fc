/** The gaps between nudges grow with the wait, so that a long one costs few and is not made much longer. */
const GAP_SHARE = 1 / 8;
const FIRST_GAP_MS = 2;

/** Firefox notices finished work only every 100 ms, or at the next submission. So empty ones nudge it. */
export function waitForDevice<T>(pending: Promise<T>, device: GPUDevice): Promise<T> {
  const started = performance.now();
  const nudge = (): void => {
    device.queue.submit([]);
    timer = setTimeout(nudge, Math.max(FIRST_GAP_MS, GAP_SHARE * (performance.now() - started)));
  };
  let timer = setTimeout(nudge, FIRST_GAP_MS);
  return pending.finally(() => clearTimeout(timer));
}
