import { type Colorimetry, SPACES } from '../../core/color-spaces.js';
import type { ImageNode } from '../../graph/nodes.js';
import { colorimetryOf } from '../../graph/types.js';
import { convertFormat } from '../color/convert.js';
import { transformLight } from '../color/space/transform-light.js';

const SRGB: Colorimetry = SPACES.srgb;

/** The image's light on sRGB's curve, with its own primaries. HDR's highlights then lie above 1. */
export function onSrgbCurve(image: ImageNode): ImageNode {
  const from = colorimetryOf(image.type);
  return from.curve === 'srgb' ? image : transformLight(convertFormat(image, 'f32'), { from, to: SRGB });
}

/** Applies steps that are written for sRGB's curve, so that they look alike in every colour space. */
export function throughSrgbCurve(image: ImageNode, change: (encoded: ImageNode) => ImageNode): ImageNode {
  const to = colorimetryOf(image.type);
  const changed = change(onSrgbCurve(image));
  return to.curve === 'srgb' ? changed : convertFormat(transformLight(changed, { from: SRGB, to }), image.type.format);
}
