import { areaOf, clip } from '../../core/region.js';
import { SPAN_PIXELS } from '../../graph/cpu-pass.js';
import { type ImageNode, Input, pointwiseNode } from '../../graph/nodes.js';
import channelsWgsl from '../../kernel-kit/color/channels.wgsl';
import { imageInput } from '../../kernel-kit/image/image.js';
import blendWgsl from './blend.wgsl';
import compositeWgsl from './composite.wgsl';
import overWgsl from './over.wgsl';

/** Those of W3C Compositing and Blending. Kernels know a mode by its index in this list. */
export const BLEND_MODES = [
  'normal',
  'multiply',
  'screen',
  'overlay',
  'darken',
  'lighten',
  'color-dodge',
  'color-burn',
  'hard-light',
  'soft-light',
  'difference',
  'exclusion',
  'hue',
  'saturation',
  'color',
  'luminosity',
] as const;

export interface LayerPlacement {
  readonly mode: (typeof BLEND_MODES)[number];
  readonly opacity: number;
  /** Where the layer's top left corner goes. */
  readonly x: number;
  readonly y: number;
}

/** Lays `top` over the image, whose size and format stay. */
export function compositeLayer(image: ImageNode, top: ImageNode, { mode, opacity, x, y }: LayerPlacement): ImageNode {
  const layer = new Input(top, (region) => ({ ...region, x: region.x - x, y: region.y - y }));
  const modeIndex = BLEND_MODES.indexOf(mode);
  const covered = clip({ x, y, width: top.type.width, height: top.type.height }, image.type);
  const hidesAll = top.type.opaque && opacity === 1 && areaOf(covered) === areaOf(image.type);
  return pointwiseNode(
    image,
    {
      name: 'composite',
      wgsl: [
        imageInput('layer', top.type.format, 'transparent'),
        channelsWgsl,
        blendWgsl,
        overWgsl,
        compositeWgsl,
      ].join('\n'),
      bindings: { layer, placement: { corner: [x, y], mode: modeIndex, opacity } },
      inputs: [layer],
      cost: 20,
      cpu: (tile) => ({
        entry: 'composite',
        args: [tile.input(layer), x, y, modeIndex, opacity, tile.scratch(16 * SPAN_PIXELS)],
      }),
    },
    { opaque: image.type.opaque || hidesAll, gray: image.type.gray && top.type.gray },
  );
}
