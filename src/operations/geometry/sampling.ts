import { choice } from '../../core/parameters.js';
import { WARP_FILTERS } from '../../kernels/geometry/warp/warp.js';
import { border } from '../operation.js';

/** The parameters that every warp has. */
export const SAMPLING = {
  filter: choice(WARP_FILTERS, 'How pixels are interpolated.').default('bilinear'),
  border: border.default('transparent'),
};
