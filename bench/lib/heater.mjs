import { deviceCopy } from './device.mjs';

const FRAME_BYTES = 2 ** 27;
/** About 3 ms of an H100. */
const COPIES_IN_A_BURST = 32;
const LONGEST_WARM_UP_MS = 3000;
const SETTLED = 1.03;

/**
 * A card that is left idle, as it is while the host checks a result, drops its clocks to a fifth. So every timed run
 * follows a burst of copies, which also clears the cache of the run before. Make one as soon as the device opens, while
 * its clocks are still high.
 */
export async function startHeater(device) {
  if (!device || device.adapterInfo.isFallbackAdapter) return { warmUp() {}, burst() {} };
  const copy = deviceCopy(device, FRAME_BYTES);
  const burst = () => copy.run(COPIES_IN_A_BURST);
  let best = Number.POSITIVE_INFINITY;
  for (let i = 0; i < 30; i++) best = Math.min(best, await burst());
  return {
    burst,
    async warmUp() {
      const deadline = performance.now() + LONGEST_WARM_UP_MS;
      while ((await copy.run(4 * COPIES_IN_A_BURST)) > 4 * SETTLED * best && performance.now() < deadline);
    },
  };
}
