import { KilnError } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { checkPixelCount } from '../core/pixels.js';
import type { Size } from '../core/region.js';

/** The default for the `maxFileBytes` option. An uncompressed RGB picture of the default `maxPixels` fits. */
export const DEFAULT_MAX_FILE_BYTES = 2 ** 30;

/** The size that a header states, and the fewest bytes that could store so many pixels. */
export interface ClaimedSize extends Size {
  readonly leastBytes: number;
}

export function damagedFile(name: string, reason: string): KilnError {
  return new KilnError('damaged-file', `${name} is damaged or cut off: ${reason}`);
}

export function checkFileSize(name: string, byteLength: number, maxBytes: number): void {
  if (byteLength <= maxBytes) return;
  throw new KilnError(
    'too-large',
    `${name} is over the limit of ${formatBytes(maxBytes)}, which the maxFileBytes option raises`,
  );
}

/** Refuses a header before any memory is taken on its word. `available` counts the bytes that may hold pixels. */
export function checkClaim(name: string, claim: ClaimedSize, available: number, maxPixels: number): void {
  const { width, height, leastBytes } = claim;
  if (width < 1 || height < 1) throw damagedFile(name, `expected a size of at least 1×1, got ${width}×${height}`);
  if (available < leastBytes) {
    const expected = `at least ${Math.ceil(leastBytes)} bytes for ${width}×${height} pixels`;
    throw damagedFile(name, `expected ${expected}, got ${Math.max(0, available)}`);
  }
  checkPixelCount(name, width, height, maxPixels);
}
