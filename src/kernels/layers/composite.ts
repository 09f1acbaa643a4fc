import { BLEND_MODES, BORDERS } from '../../core/abi.js';
import type { Region } from '../../core/region.js';
import { areaOf, clip } from '../../core/region.js';
import * as wasm from '../../generated/entries.js';
import { ANY_CHANNELS, type ImageNode, Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import compositeWgsl from './composite.wgsl';

export interface LayerPlacement {
  readonly mode: (typeof BLEND_MODES)[number];
  readonly opacity: number;
  /** Where the layer's top left corner goes. */
  readonly x: number;
  readonly y: number;
}

interface Layering {
  layer: Input<ImageType>;
  corner: readonly [x: number, y: number];
  blendMode: number;
  opacity: number;
}

function coveredBy(image: ImageType, { layer, corner: [x, y] }: Layering): Region {
  return clip({ x, y, width: layer.node.type.width, height: layer.node.type.height }, image);
}

const composite = definePointwise<Layering>({
  name: 'composite',
  wgsl: compositeWgsl,
  // The layer's input has no border, so that the CPU visits only the pixels that it covers.
  constants: { LAYER_BORDER: BORDERS.indexOf('transparent') },
  cpu: ({ corner: [cornerX, cornerY], ...values }) => wasm.composite({ ...values, cornerX, cornerY }),
  cost: 20,
  changes: coveredBy,
  result(image, values) {
    const top = values.layer.node.type;
    const hidesAll = top.opaque && values.opacity === 1 && areaOf(coveredBy(image, values)) === areaOf(image);
    return { opaque: image.opaque || hidesAll, gray: image.gray && top.gray };
  },
});

/** Lays `top` over the image, whose size and format stay. */
export function compositeLayer(image: ImageNode, top: ImageNode, { mode, opacity, x, y }: LayerPlacement): ImageNode {
  const needs = (region: Region): Region => ({ ...region, x: region.x - x, y: region.y - y });
  const layer = new Input(top, { needs, accepts: ANY_CHANNELS });
  return composite(image, { layer, corner: [x, y], blendMode: BLEND_MODES.indexOf(mode), opacity });
}
