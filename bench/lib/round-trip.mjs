import { spareFor } from './frames.mjs';
import { measure, wallTime } from './timing.mjs';

/**
 * Times a row by the clock, from pixels in an array to pixels in another that is reused. Gives its `timing` and its
 * checked `result`.
 */
export async function timeRoundTrip(kiln, row, pixels, { runs, unchecked }) {
  const chain = () => kiln.fromPixels(pixels, { copy: false }).apply(row.stepsFor(pixels));
  const timing = {};
  try {
    const into = spareFor(chain());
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
