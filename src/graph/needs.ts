import { areaOf, clip, type Region, wholeOf } from '../core/region.js';
import type { Input } from './nodes.js';
import type { ImageType } from './types.js';

/** All that a kernel reads of an input to make `output`, its border included. It is never empty. */
export function neededRegion(input: Input<ImageType>, output: Region): Region {
  const { type } = input.node;
  if (!input.needs) return wholeOf(type);
  const needed = input.needs(output);
  if (input.border) return needed;
  const inside = clip(needed, type);
  return areaOf(inside) > 0 ? inside : { x: 0, y: 0, width: 1, height: 1 };
}
