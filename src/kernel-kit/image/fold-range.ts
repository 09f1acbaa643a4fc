import { type Border, foldIndex, modulo } from '../../core/border.js';

/** The part of an axis that holds every pixel which the border puts from `first` to `last`. A wrap's may run past the end. */
export function foldRange(first: number, last: number, size: number, border: Border): [start: number, length: number] {
  if (border === 'wrap') return last - first < size ? [modulo(first, size), last - first + 1] : [0, size];
  const ends = [first, last].map((end) => foldIndex(end, size, border === 'mirror' ? border : 'clamp'));
  if (border === 'mirror') {
    // The range turns back at each edge that it passes.
    const period = Math.max(1, 2 * size - 2);
    ends.push(...[0, size - 1].filter((edge) => modulo(edge - first, period) <= last - first));
  }
  return [Math.min(...ends), Math.max(...ends) - Math.min(...ends) + 1];
}
