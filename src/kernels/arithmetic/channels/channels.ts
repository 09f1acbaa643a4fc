import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import replaceChannelWgsl from './replace-channel.wgsl';
import takeChannelWgsl from './take-channel.wgsl';

/** A step's `channel` is a place in this list. */
export const CHANNEL_NAMES = ['red', 'green', 'blue', 'alpha'] as const;

/** One channel as an opaque grey. */
export const takeChannel = definePointwise<{ channel: number }>({
  name: 'channel',
  wgsl: takeChannelWgsl,
  cpu: wasm.takeChannel,
  cpuBytes:
    ({ channel }) =>
    (views) =>
      wasm.takeChannelBytes({ channel, ...views }),
  byColorAlone: true,
  cost: 1,
  result: () => ({ opaque: true, gray: true }),
});

/** Puts the luma of `other`, an image of the same size, in one channel. */
export const replaceChannel = definePointwise<{ other: ImageNode; channel: number }>({
  name: 'joinChannels',
  wgsl: replaceChannelWgsl,
  cpu: wasm.replaceChannel,
  result: ({ opaque, gray }, { channel }) => (CHANNEL_NAMES[channel] === 'alpha' ? { gray } : { opaque }),
});

/** The colours of one image, with the alpha of another of the same size. */
export function withAlphaOf(colors: ImageNode, other: ImageNode): ImageNode {
  const channel = CHANNEL_NAMES.indexOf('alpha');
  if (colors.type.opaque && other.type.opaque) return colors;
  return replaceChannel(colors, { other: takeChannel(other, { channel }), channel });
}
