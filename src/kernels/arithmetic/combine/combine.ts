import { COMBINE_MODES } from '../../../core/abi.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import { ANY_CHANNELS, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import combineWgsl from './combine.wgsl';

interface Combining {
  other: Input<ImageType>;
  mode: number;
}

function inBytes({ other, mode }: Combining): ((views: Views, tile: CpuTile) => Call) | undefined {
  const { type } = other.node;
  if (type.format !== 'u8' || ['multiply', 'divide'].includes(COMBINE_MODES[mode])) return undefined;
  return (views, tile) => {
    const stored = tile.view(other);
    const rgba = type.channels === 4 ? stored : tile.scratchView({ ...type, channels: 4 }, tile.region);
    if (type.channels !== 4) tile.call(wasm.convertChannels({ result: rgba, source: stored }));
    return wasm.combineBytes({ other: rgba, mode, ...views });
  };
}

const combine = definePointwise<Combining>({
  name: 'combine',
  wgsl: combineWgsl,
  cpu: wasm.combineColors,
  cpuBytes: inBytes,
  keepsAlpha: true,
  cost: 8,
  result: ({ gray }, { other }) => ({ gray: gray && other.node.type.gray }),
});

/** Arithmetic with the colours of `second`, an image of the same size. */
export function combineColors(image: ImageNode, second: ImageNode, mode: (typeof COMBINE_MODES)[number]): ImageNode {
  const other = new Input(second, { needs: sameRegion, accepts: ANY_CHANNELS });
  return combine(image, { other, mode: COMBINE_MODES.indexOf(mode) });
}
