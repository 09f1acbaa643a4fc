// Masks as bits. A row is a run of u32 words, with the leftmost pixel in the lowest bit and zeros past its end.
import type { Region, Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { type ImageType, planeOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import { convertFormat } from '../../color/convert.js';
import foregroundWgsl from './foreground.wgsl';
import packBitsWgsl from './pack-bits.wgsl';
import unpackBitsWgsl from './unpack-bits.wgsl';

/** Its size is in pixels. */
export interface BitMask extends Size {
  readonly words: ImageNode;
}

export const GRAY_BYTES = { format: 'u8', opaque: true, gray: true } as const;

export function isGrayBytes({ format, channels }: ImageType): boolean {
  return format === 'u8' && channels === 1;
}

const foreground = definePointwise<object>({
  name: 'foreground',
  wgsl: foregroundWgsl,
  isolated: true,
  result: () => GRAY_BYTES,
});

/** Grey bytes, whose top bit is set where the image's luma × alpha is over a half. */
export function foregroundOf(image: ImageNode): ImageNode {
  return isGrayBytes(image.type) ? image : foreground(image, {});
}

/** One bit of each pixel of an image of grey bytes: by default the top one. */
export function packBits(bytes: ImageNode, { bit = 7, inverts = false } = {}): BitMask {
  const { width, height } = bytes.type;
  const needs = (words: Region): Region => ({ ...words, x: 32 * words.x, width: 32 * words.width });
  const source = new Input(bytes, { needs, accepts: [1] });
  const words = tileNode(planeOf({ width: Math.ceil(width / 32), height }, 'u32'), {
    name: 'pack bits',
    inputs: [source],
    cost: 8,
    gpu(pass) {
      const { result } = pass;
      pass.dispatch(
        { label: 'pack bits', modules: [packBitsWgsl], workgroup: IMAGE_TILE },
        { threads: [result.region.width, result.region.height] },
        { source, result, wantedBit: bit, inverts },
      );
    },
    cpu: (tile) => tile.call(wasm.packBits({ result: tile.result, source: tile.view(source), bit, inverts })),
  });
  return { words, width, height };
}

/** An opaque image in the format and colour space of `like`: white where a bit is set, and black elsewhere. */
export function unpackBits({ words }: BitMask, like: ImageType, inverts = false): ImageNode {
  const needs = (region: Region): Region => {
    const x = Math.floor(region.x / 32);
    return { ...region, x, width: Math.ceil((region.x + region.width) / 32) - x };
  };
  const bits = new Input(words, { needs, accepts: [1] });
  const bytes = tileNode(
    { ...like, ...GRAY_BYTES, channels: 1 },
    {
      name: 'unpack bits',
      inputs: [bits],
      cost: 1,
      gpu: (pass) => dispatchQuads(pass, { label: 'unpack bits', modules: [unpackBitsWgsl] }, { bits, inverts }),
      cpu: (tile) => tile.call(wasm.unpackBits({ result: tile.result, bits: tile.view(bits), inverts })),
    },
  );
  return convertFormat(bytes, like.format);
}
