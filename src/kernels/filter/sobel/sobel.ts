import type { Border } from '../../../core/border.js';
import * as wasm from '../../../generated/entries.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { threeByThree } from '../../../kernel-kit/image/three-by-three.js';
import sobelWgsl from './sobel.wgsl';

/** The length of each colour channel's 3×3 Sobel gradient. */
export const sobelGradient = defineFilter<{ border: Border }>({
  name: 'sobel',
  radius: () => 1,
  cost: () => 32,
  alpha: 'kept',
  keepsGray: true,
  gpu: (pass, filtering) => threeByThree(pass, filtering, { label: 'sobel', modules: [sobelWgsl] }),
  cpu(views, tile) {
    const pitch = 16 * (tile.region.width + 4);
    return wasm.sobel({ ring: tile.scratch(3 * pitch), pitch, ...views });
  },
});
