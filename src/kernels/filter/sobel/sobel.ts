import type { Border } from '../../../core/border.js';
import { grow } from '../../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { threeByThree } from '../../../kernel-kit/image/three-by-three.js';
import sobelWgsl from './sobel.wgsl';

const recordSobel = threeByThree('sobel', [sobelWgsl]);

/** The length of each colour channel's 3×3 Sobel gradient. Alpha stays as it is. */
export function sobelGradient(image: ImageNode, border: Border): ImageNode {
  const source = new Input(image, (region) => grow(region, 1), border);
  return tileNode(image.type, {
    name: 'sobel',
    inputs: [source],
    cost: 32,
    gpu: (pass) => recordSobel(pass, source, image.type.opaque),
    cpu(tile) {
      const pitch = 16 * (tile.region.width + 4);
      tile.call('sobel', tile.output, tile.input(source), tile.scratch(3 * pitch), pitch);
    },
  });
}
