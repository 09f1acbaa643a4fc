// Against fingerprinting, a browser may change what is read from a canvas: a few values by a little, or all to noise.
import { KilnError } from '../core/errors.js';

const SIDE = 8;
const SLIGHT = 4;

/** How many levels a canvas moves known opaque pixels by. It is asked each time, since a user may give leave. */
export function canvasNoise(): number {
  const known = new ImageData(SIDE, SIDE);
  known.data.set(known.data.map((_, i) => (i % 4 === 3 ? 255 : i)));
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d', { willReadFrequently: true });
  context?.putImageData(known, 0, 0);
  const { data } = context?.getImageData(0, 0, SIDE, SIDE) ?? known;
  return data.reduce((most, level, i) => Math.max(most, Math.abs(level - known.data[i])), 0);
}

export function requireReadableCanvas(code: 'read-failed' | 'write-failed', action: string): void {
  if (canvasNoise() <= SLIGHT) return;
  const cause = "this browser gives noise for a canvas's pixels, as Firefox does with privacy.resistFingerprinting";
  throw new KilnError(code, `cannot ${action}: ${cause}; let this site read canvas data`);
}
