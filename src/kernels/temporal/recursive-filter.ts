import type { FrameState } from '../../graph/frame-state.js';
import { type ImageNode, pointwiseNode, withChannels } from '../../graph/nodes.js';
import { convertFormat } from '../color/convert.js';

/**
 * Filters a frame with the filter's own last result, which is held in 16 bits or more. In 8, a small difference would be
 * rounded back to itself in every frame, and leave a ghost for good.
 */
export function filterRecursively(
  image: ImageNode,
  name: string,
  state: FrameState,
  filter: (frame: ImageNode, previous: ImageNode) => ImageNode,
): ImageNode {
  const { format, opaque, gray } = image.type;
  // Unlike `convert`, this does not end the run of steps before it.
  const deep = format === 'u8' ? pointwiseNode(image, { name: 'convert' }, { format: 'u16', opaque, gray }) : image;
  const alone = withChannels(deep, 4);
  const next = (previous?: ImageNode): ImageNode => (previous ? withChannels(filter(deep, previous), 4) : alone);
  return convertFormat(state.carry(name, image, alone, next), format);
}
