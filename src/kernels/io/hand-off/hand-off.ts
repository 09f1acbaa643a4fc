// Kernels between Kiln's images and a caller's buffers and textures. They have no CPU twins.

import { KilnError } from '../../../core/errors.js';
import { pixelBytes } from '../../../core/layout.js';
import {
  type DeviceBuffer,
  type DeviceImage,
  ForeignBuffer,
  ForeignTexture,
  type GpuPass,
} from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type ImageNode, Input, type Node, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ImageType, type ValueType } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import copyRowsWgsl from './copy-rows.wgsl';
import readTextureWgsl from './read-texture.wgsl';
import writeTextureWgsl from './write-texture.wgsl';

/** Where an image lies in a caller's buffer, in bytes. */
export interface BufferRows {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly bytesPerRow: number;
  /** Of the last row's last pixel. */
  readonly end: number;
}

export function readBuffer(name: string, type: ImageType, rows: BufferRows): ImageNode {
  return handOff(name, type, [], (pass) => copyRows(pass, pass.result, rows, 'in'));
}

/** The rows have the image's own layout, whose pixels must be whole words. */
export function writeBuffer(name: string, image: ImageNode, rows: BufferRows): Node {
  const source = new Input(image, { accepts: ANY_CHANNELS });
  return handOff(name, bufferOf(0), [source], (pass) => copyRows(pass, pass.image(source), rows, 'out'));
}

export function readTexture(type: ImageType, texture: GPUTexture): ImageNode {
  const shader = {
    label: 'read texture',
    modules: [readTextureWgsl],
    constants: { SRGB: texture.format.endsWith('-srgb') },
  };
  return handOff('fromGpuTexture', type, [], (pass) =>
    dispatchQuads(pass, shader, { texture: new ForeignTexture(texture) }),
  );
}

export function writeTexture(image: ImageNode, texture: GPUTexture): Node {
  const source = new Input(image, { accepts: ANY_CHANNELS });
  const constants = { SRGB: texture.format.endsWith('-srgb') };
  const shader = { label: 'write texture', modules: [writeTextureWgsl], constants, drawsTo: texture.format };
  return handOff('toGpuTexture', bufferOf(0), [source], (pass) => pass.draw(shader, () => texture, { source }));
}

function handOff<Type extends ValueType>(
  name: string,
  type: Type,
  inputs: Input[],
  gpu: (pass: GpuPass) => void,
): Node<Type> {
  const cpu = (): Promise<void> => Promise.reject(new KilnError('needs-gpu', `${name} cannot run on the CPU backend`));
  return wholeNodes([type], { name, inputs, cost: 1, gpu, cpu })[0];
}

function copyRows(pass: GpuPass, image: DeviceImage, rows: BufferRows, direction: 'in' | 'out'): void {
  const { width, height } = image.region;
  const words = (width * pixelBytes(image.layout)) / 4;
  const sides: [DeviceBuffer, number[]][] = [
    [new ForeignBuffer(rows.buffer, rows.end), [rows.offset / 4, rows.bytesPerRow / 4]],
    [image, [0, image.rowBytes / 4]],
  ];
  const [[source, inSource], [result, inResult]] = direction === 'in' ? sides : sides.reverse();
  pass.dispatch(
    { label: 'copy rows', modules: [copyRowsWgsl], workgroup: IMAGE_TILE },
    { threads: [Math.ceil(words / 4), height] },
    { source, result, rows: { size: [words, height], inSource, inResult } },
  );
}
