import { type ImageNode, pointwiseNode } from '../../../graph/nodes.js';
import channelsWgsl from '../../../kernel-kit/color/channels.wgsl';
import lumaWgsl from '../../../kernel-kit/color/luma.wgsl';
import vibranceWgsl from './vibrance.wgsl';

/** Saturates each colour by `amount` times the room that it has left. */
export function applyVibrance(image: ImageNode, amount: number): ImageNode {
  return pointwiseNode(image, {
    name: 'vibrance',
    wgsl: [channelsWgsl, lumaWgsl, vibranceWgsl].join('\n'),
    bindings: { amount },
    keepsAlpha: true,
    cpu: () => ({ entry: 'vibrance', args: [amount] }),
  });
}
