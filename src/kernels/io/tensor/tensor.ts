import type { PixelFormat } from '../../../core/pixels.js';
import type { Region } from '../../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { defineShader } from '../../../wgsl/shader.js';
import tensorWgsl from './tensor.wgsl';

/** One value that each pixel gives: that of `channel`, times `scale`, plus `offset`. */
export interface Lane {
  readonly channel: number;
  readonly scale: number;
  readonly offset: number;
}

const tensorShader = defineShader('tensor', (format: PixelFormat) => [
  workgroup(IMAGE_TILE),
  pixelsWgsl,
  imageInput('source', format),
  imageOutput('result', 'f32'),
  tensorWgsl,
]);

/**
 * Rows of floats that hold each pixel's lanes side by side, and then junk up to a multiple of four. They pass for an
 * `f32` image, so that strips and tiles work for a tensor of any size.
 */
export function tensorRows(image: ImageNode, lanes: readonly Lane[]): ImageNode {
  const count = lanes.length;
  const source = new Input(image, (region: Region) => {
    const x = Math.floor((4 * region.x) / count);
    return { ...region, x, width: Math.ceil((4 * (region.x + region.width)) / count) - x };
  });
  const width = Math.ceil((image.type.width * count) / 4);
  return tileNode(
    { kind: 'image', width, height: image.type.height, format: 'f32', opaque: false, gray: false },
    {
      name: 'tensor',
      inputs: [source],
      cost: 16,
      gpu(pass) {
        const [channels, scales, offsets] = (['channel', 'scale', 'offset'] as const).map((key) =>
          lanes.map((lane) => lane[key]),
        );
        const bindings = { source, result: pass.result, lanes: { channels, scales, offsets, count } };
        pass.dispatch(tensorShader(image.type.format), threadPerQuad(pass.result.region), bindings);
      },
      cpu(tile) {
        const row = tile.scratch(16 * tile.regionOf(source).width);
        for (const [lane, { channel, scale, offset }] of lanes.entries()) {
          tile.call('tensorLane', tile.output, tile.input(source), row, count, lane, channel, scale, offset);
        }
      },
    },
  );
}
