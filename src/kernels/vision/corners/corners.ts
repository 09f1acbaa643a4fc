import type { Border } from '../../../core/border.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { finiteFloats } from '../../color/floats/floats.js';
import cornersWgsl from './corners.wgsl';

/** Rounding leaves a straight edge with up to this share of its larger eigenvalue as its smaller. */
const NOISE = 1e-5;

const strengths = defineFilter<{ border: Border; width: number; height: number; noise: number }>({
  name: 'corner strengths',
  radius: () => 2,
  cost: () => 120,
  alpha: 'kept',
  keepsGray: true,
  acceptsGray: true,
  gpu: cornersWgsl,
  cpu(args, tile) {
    const pitch = 4 * roundUp(tile.region.width + 8, 4);
    return wasm.cornerStrengths({ ...args, ring: tile.scratch(9 * pitch), pitch });
  },
});

/** Shi and Tomasi's measure, in grey floats: the smaller eigenvalue of luma's structure tensor over 3×3 pixels. */
export function cornerStrengths(image: ImageNode): ImageNode {
  const { width, height } = image.type;
  return strengths(finiteFloats(image, 'luma'), { border: 'mirror', width, height, noise: NOISE });
}
