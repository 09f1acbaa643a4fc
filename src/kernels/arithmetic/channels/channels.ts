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
      wasm.takeChannelBytes({ ...views, channel }),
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
