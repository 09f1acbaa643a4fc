import { SPAN_BYTES } from '../../../core/abi.js';
import { grow, type Region } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { ANY_CHANNELS, type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import denoiseWgsl from './temporal-denoise.wgsl';

/** The result is RGBA, in the format of `last`, the result for the frame before. */
export function averageWhereStill(
  frame: ImageNode,
  last: ImageNode,
  { sigma, amount }: Record<'sigma' | 'amount', number>,
): ImageNode {
  const access = { needs: (region: Region) => grow(region, 1), border: 'clamp', accepts: ANY_CHANNELS } as const;
  const [source, previous] = [frame, last].map((node) => new Input<ImageType>(node, access));
  const type = { ...last.type, opaque: frame.type.opaque, gray: frame.type.gray && last.type.gray };
  const settings = { perSigma: 1 / sigma, amount };
  return tileNode(type, {
    name: 'temporalDenoise',
    inputs: [source, previous],
    cost: 60,
    gpu(pass) {
      dispatchQuads(pass, { label: 'temporal denoise', modules: [denoiseWgsl] }, { ...settings, source, previous });
    },
    cpu(tile) {
      const views = { result: tile.result, source: tile.view(source), previous: tile.view(previous) };
      tile.call(wasm.temporalDenoise({ ...views, ...settings, ring: tile.scratch(9 * (SPAN_BYTES + 64)) }));
    },
  });
}
