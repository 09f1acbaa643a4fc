import { Parameter } from '../core/parameters.js';
import type { Connectivity } from '../kernels/vision/components/components.js';

export const connectivity = new Parameter<Connectivity>(
  {
    kind: 'integer',
    doc: "How many neighbours join a pixel's region: the 4 at its sides, or those at its corners too.",
    expected: '4 or 8',
    choices: ['4', '8'],
  },
  (input) => (input === 4 || input === 8 ? input : undefined),
).default(8);
