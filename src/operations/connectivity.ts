import type { Connectivity } from '../kernels/vision/components/components.js';
import { integerAmong } from './integer-among.js';

export const connectivity = integerAmong<Connectivity>(
  ['4', '8'],
  "How many neighbours join a pixel's region: the 4 at its sides, or those at its corners too.",
).default(8);
