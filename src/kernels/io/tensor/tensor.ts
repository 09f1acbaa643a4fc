import type { Region } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { ANY_CHANNELS, type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { planeOf } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import tensorWgsl from './tensor.wgsl';

/** One value that each pixel gives: that of `channel`, less `mean`, over `deviation`. */
export interface Lane {
  readonly channel: number;
  readonly mean: number;
  readonly deviation: number;
}

/** A plane of floats whose rows hold each pixel's lanes side by side. */
export function tensorPlane(image: ImageNode, lanes: readonly Lane[]): ImageNode {
  const count = lanes.length;
  const scaled = lanes.map(({ channel, mean, deviation }) => ({
    channel,
    scale: 1 / deviation,
    offset: -mean / deviation,
  }));
  const needs = (region: Region): Region => {
    const x = Math.floor(region.x / count);
    return { ...region, x, width: Math.ceil((region.x + region.width) / count) - x };
  };
  const source = new Input(image, { needs, accepts: ANY_CHANNELS });
  return tileNode(planeOf({ width: image.type.width * count, height: image.type.height }, 'f32'), {
    name: 'tensor',
    inputs: [source],
    cost: 4,
    gpu(pass) {
      const [channels, scales, offsets] = (['channel', 'scale', 'offset'] as const).map((key) =>
        scaled.map((lane) => lane[key]),
      );
      dispatchQuads(
        pass,
        { label: 'tensor', modules: [tensorWgsl] },
        { source, lanes: { channels, scales, offsets, count } },
      );
    },
    cpu(tile) {
      const shared = {
        result: tile.result,
        source: tile.view(source),
        row: tile.scratch(16 * tile.regionOf(source).width),
        count,
      };
      for (const [lane, values] of scaled.entries()) tile.call(wasm.tensorLane({ ...shared, lane, ...values }));
    },
  });
}
