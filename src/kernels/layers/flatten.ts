import { type Color, isGray } from '../../core/color.js';
import { colorIn } from '../../core/color-spaces.js';
import type { ImageNode } from '../../graph/nodes.js';
import { colorimetryOf } from '../../graph/types.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import flattenWgsl from './flatten.wgsl';

const flatten = definePointwise<{ background: Color }>({
  name: 'flatten',
  wgsl: flattenWgsl,
  result: ({ gray }, { background }) => ({ opaque: background[3] === 1, gray: gray && isGray(background) }),
});

/** Lays the image over a colour. */
export function flattenOnto(image: ImageNode, background: Color): ImageNode {
  return image.type.opaque ? image : flatten(image, { background: colorIn(background, colorimetryOf(image.type)) });
}
