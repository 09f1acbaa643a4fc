import { KilnError } from '../../core/errors.js';
import { integer, type Parameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';

/** Kernels keep tables with an entry for each column and row, so a result's sides have a limit of their own. */
export const LARGEST_SIDE = 1_000_000;

export function side(doc: string): Parameter<number> {
  return integer(1, LARGEST_SIDE, doc).in('px');
}

/** For a size that follows from the parameters. */
export function checkSides(operation: string, { width, height }: Size): void {
  if (Math.max(width, height) <= LARGEST_SIDE) return;
  throw new KilnError(
    'too-large',
    `${operation}: the result would be ${width}×${height}, and a side can be at most ${LARGEST_SIDE} pixels`,
  );
}
