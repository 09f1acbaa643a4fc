import { BLEND_MODES, BORDERS } from '../../core/abi.js';
import type { Border } from '../../core/border.js';
import { areaOf, clip, type Region, type Size, wholeOf } from '../../core/region.js';
import * as wasm from '../../generated/entries.js';
import { ANY_CHANNELS, type ImageNode, Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import { gather, inOrder, type Picking } from '../geometry/gather/gather.js';
import compositeWgsl from './composite.wgsl';

export interface LayerPlacement {
  readonly mode: (typeof BLEND_MODES)[number];
  readonly opacity: number;
  /** Where the layer's top left corner goes. */
  readonly x: number;
  readonly y: number;
  /** With this, the layer repeats every way, so many pixels apart. */
  readonly gap?: number;
}

interface Layering {
  layer: Input<ImageType>;
  corner: readonly [x: number, y: number];
  blendMode: number;
  opacity: number;
}

function coveredBy(image: ImageType, { layer, corner: [x, y] }: Layering): Region {
  const { width, height } = layer.node.type;
  return layer.border === 'wrap' ? wholeOf(image) : clip({ x, y, width, height }, image);
}

/** `border` is what the shader sees past the layer's edges. */
const defineComposite = (border: Border) =>
  definePointwise<Layering>({
    name: 'composite',
    wgsl: compositeWgsl,
    constants: { LAYER_BORDER: BORDERS.indexOf(border) },
    cpu: ({ corner: [cornerX, cornerY], ...values }) => wasm.composite({ ...values, cornerX, cornerY }),
    cost: 20,
    changes: coveredBy,
    result(image, values) {
      const top = values.layer.node.type;
      const hidesAll = top.opaque && values.opacity === 1 && areaOf(coveredBy(image, values)) === areaOf(image);
      return { opaque: image.opaque || hidesAll, gray: image.gray && top.gray };
    },
  });

const compositeOnce = defineComposite('transparent');
const compositeTiles = defineComposite('wrap');

/** Lays `top` over the image, whose size and format stay. */
export function compositeLayer(image: ImageNode, top: ImageNode, placement: LayerPlacement): ImageNode {
  const { mode, opacity, x, y, gap } = placement;
  const needs = (region: Region): Region => ({ ...region, x: region.x - x, y: region.y - y });
  // A single layer's input has no border, so that the CPU visits only the pixels that it covers.
  const border = gap === undefined ? undefined : 'wrap';
  const layer = new Input(gap ? withGap(top, gap, image.type) : top, { needs, border, accepts: ANY_CHANNELS });
  const step = border ? compositeTiles : compositeOnce;
  return step(image, { layer, corner: [x, y], blendMode: BLEND_MODES.indexOf(mode), opacity });
}

/** One period of the tiles. A gap as wide as the image already hides the next tile, so none takes more memory. */
function withGap(top: ImageNode, gap: number, image: Size): ImageNode {
  const padded = (side: keyof Size): Picking => inOrder(top.type[side] + Math.min(gap, image[side]));
  return gather(top, {
    name: 'composite: gap',
    across: padded('width'),
    down: padded('height'),
    outside: 'transparent',
  });
}
