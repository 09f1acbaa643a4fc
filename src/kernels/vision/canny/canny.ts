import { EDGE_BIT, STRONG_EDGE_BIT } from '../../../core/abi.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { keepSeeded } from '../components/components.js';
import { type BitMask, GRAY_BYTES, isGrayBytes, packBits } from '../mask/bits.js';
import thinEdgesWgsl from './thin-edges.wgsl';
import wholeLumaWgsl from './whole-luma.wgsl';

/** Rows of quads for each thread. More would share more gradients, and take longer to compile. */
const ROWS = 4;

const wholeLuma = definePointwise<object>({
  name: 'luma',
  wgsl: wholeLumaWgsl,
  isolated: true,
  result: () => GRAY_BYTES,
});

/** The image's luma as grey bytes, from its 8-bit levels. */
export function wholeLumaOf(image: ImageNode): ImageNode {
  return isGrayBytes(image.type) ? image : wholeLuma(image, {});
}

const thinEdges = defineFilter<{ low: number; high: number; isL2: boolean; border: 'clamp' }>({
  name: 'thin edges',
  radius: () => 2,
  cost: () => 36,
  alpha: 'kept',
  keepsGray: true,
  acceptsGray: true,
  gpu(pass, { bindings, type, values }) {
    const shader = { label: 'thin edges', modules: [thinEdgesWgsl], constants: { IS_L2: values.isL2, ROWS } };
    dispatchQuads(pass, shader, { ...bindings, imageSize: [type.width, type.height] }, ROWS);
  },
  cpu(args, tile, { type: { width, height } }) {
    const pitch = 4 * roundUp(tile.region.width + 18, 16);
    return wasm.thinEdges({ ...args, width, height, ring: tile.scratch(6 * pitch), pitch });
  },
});

/** Canny's edges. The thresholds are in 8-bit levels, in either order. */
export function findEdges(image: ImageNode, thresholds: readonly number[], isL2: boolean): BitMask {
  const [low, high] = [Math.min(...thresholds), Math.max(...thresholds)].map((it) => (isL2 ? it * it : it));
  const marks = thinEdges(wholeLumaOf(image), { low, high, isL2, border: 'clamp' });
  return keepSeeded(packBits(marks, { bit: EDGE_BIT }), packBits(marks, { bit: STRONG_EDGE_BIT }));
}
