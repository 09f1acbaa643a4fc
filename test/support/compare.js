import { clamped, fromPixels, stored } from '../reference/image.js';

/** The accuracy that the manual promises for one step. */
const TOLERANCE = { u8: 1 / 255, u16: 2 / 65535, f32: 1e-4 };
const ROUNDING_SLACK = 1e-9;

/**
 * Says where pixels first stray from a reference image, or gives undefined. A reference marks a tie at a threshold,
 * where either answer is right, with NaN.
 *
 * - `exact`: each value is the stored form of the reference's.
 * - `weighted`: colour is compared after weighting by alpha, and unweighted to 2 levels where alpha is 16/255 or more.
 * - `tolerance`: in 0..1, for the cases where the manual allows more than it does for one step.
 */
export function findMismatch(pixels, reference, { exact = false, weighted = false, tolerance } = {}) {
  const actual = fromPixels(pixels);
  const shapeOf = ({ width, height, format }) => `${width}×${height} ${format}`;
  if (shapeOf(actual) !== shapeOf(reference)) return `expected ${shapeOf(reference)}, got ${shapeOf(actual)}`;
  const [got, wanted] = [actual.data, (exact ? stored(reference) : clamped(reference)).data];
  const allowed = (exact ? 0 : (tolerance ?? TOLERANCE[actual.format])) + ROUNDING_SLACK;
  let ties = 0;
  for (let i = 0; i < got.length; i++) {
    const alpha = i | 3;
    let holds = got[i] === wanted[i] || Math.abs(got[i] - wanted[i]) <= allowed;
    if (weighted && i !== alpha) {
      holds = Math.abs(got[i] * got[alpha] - wanted[i] * wanted[alpha]) <= allowed;
      if (wanted[alpha] >= 16 / 255) holds &&= Math.abs(got[i] - wanted[i]) <= Math.max(allowed, 2 / 255);
    }
    if (Number.isNaN(wanted[i])) ties++;
    else if (!holds) {
      const place = `${'RGBA'[i % 4]} at ${(i >> 2) % actual.width}, ${Math.floor(i / 4 / actual.width)}`;
      return `${place} of ${shapeOf(actual)}: expected ${255 * wanted[i]} in 255, got ${255 * got[i]}`;
    }
  }
  return ties > 8 + got.length / 20 ? `the reference leaves ${ties} of ${got.length} values unchecked` : undefined;
}
