import { deviceArithmetic, deviceCopy } from './device.mjs';

const FRAME_BYTES = 2 ** 27;
/** About 4 ms of an H100. */
const PASSES_IN_A_BURST = 16;
const LONGEST_WARM_UP_MS = 3000;
/** Enough for a card that has been idle to reach its full clocks. */
const CALIBRATION_MS = 500;
const SETTLED = 1.03;

/**
 * A card that is left idle, as it is while the host checks a result, drops its clocks to a fifth. So each measurement
 * starts once copies and arithmetic, which have a clock each, are as fast again as they have ever been.
 */
export async function startHeater(device) {
  if (!device || device.adapterInfo.isFallbackAdapter) return { warmUp() {}, burst() {} };
  const [copy, arithmetic] = [deviceCopy(device, FRAME_BYTES), deviceArithmetic(device, FRAME_BYTES)];
  const burst = async () => (await copy.run(PASSES_IN_A_BURST)) + (await arithmetic.run(PASSES_IN_A_BURST));
  let best = Number.POSITIVE_INFINITY;
  for (const deadline = performance.now() + CALIBRATION_MS; performance.now() < deadline; )
    best = Math.min(best, await burst());
  return {
    burst,
    async warmUp() {
      const deadline = performance.now() + LONGEST_WARM_UP_MS;
      let ms = await burst();
      while (ms > SETTLED * best && performance.now() < deadline) ms = await burst();
      best = Math.min(best, ms);
      if (ms <= SETTLED * best) return;
      console.warn(`The card has slowed by ${(ms / best).toFixed(2)} times, and stays so. It may be hot or busy.`);
      best = ms;
    },
  };
}
