import { areaOf } from '../../../core/region.js';
import type { Placement } from './placement.js';

// An H100 or H200 runs fragment shaders on a few of its multiprocessors only. Measured on them, averaging a large photo
// takes many times longer there than in a compute pass. On a card that is made for screens the two run alike.
const FEW_FRAGMENT_UNITS = /\bg?h[12]00\b/i;
/** Below this many pixels read, the second pass costs those cards more than it saves. */
const MOST_FRAGMENT_READS = 2 ** 20;

/** Whether to leave the fragment shader nothing to do but copy. */
export function fitsAhead(card: string, { covered, stride }: Placement): boolean {
  return FEW_FRAGMENT_UNITS.test(card) && areaOf(covered) * stride[0] * stride[1] > MOST_FRAGMENT_READS;
}
