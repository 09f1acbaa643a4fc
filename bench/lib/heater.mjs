import { deviceCopy } from './device.mjs';

const FRAME_BYTES = 2 ** 27;
/** About 3 ms of an H100. */
const COPIES_IN_A_BURST = 32;
const LONGEST_WARM_UP_MS = 3000;
const SETTLED = 1.03;

/**
 * A card that is left idle, as it is while the host checks a result, drops its clocks to a fifth. So each measurement
 * starts once copies are as fast again as they have ever been. Make one as soon as the device opens, while its clocks
 * are still high.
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
      let ms = await burst();
      while (ms > SETTLED * best && performance.now() < deadline) ms = await burst();
      if (ms <= SETTLED * best) return;
      console.warn(`The card has slowed by ${(ms / best).toFixed(2)} times, and stays so. It may be hot or busy.`);
      best = ms;
    },
  };
}
