// Kernels between Kiln's images and a caller's buffers and textures. They have no CPU twins.

import { KilnError } from '../../../core/errors.js';
import { BYTES_PER_PIXEL, type PixelFormat } from '../../../core/pixels.js';
import {
  type DeviceBuffer,
  type DeviceImage,
  ForeignBuffer,
  ForeignTexture,
  type GpuPass,
} from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, type Node, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ImageType, type ValueType } from '../../../graph/types.js';
import srgbWgsl from '../../../kernel-kit/color/srgb.wgsl';
import coverWgsl from '../../../kernel-kit/image/cover.wgsl';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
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

const copyRowsShader = defineShader('copy rows', () => [workgroup(IMAGE_TILE), copyRowsWgsl]);

const readTextureShader = defineShader('read texture', ({ format, srgb }: { format: PixelFormat; srgb: boolean }) => [
  workgroup(IMAGE_TILE),
  constants({ SRGB: srgb }),
  pixelsWgsl,
  srgbWgsl,
  imageOutput('result', format),
  readTextureWgsl,
]);

const writeTextureShader = defineShader('write texture', ({ format, srgb }: { format: PixelFormat; srgb: boolean }) => [
  constants({ SRGB: srgb }),
  pixelsWgsl,
  srgbWgsl,
  imageInput('source', format),
  coverWgsl,
  writeTextureWgsl,
]);

export function readBuffer(type: ImageType, rows: BufferRows): ImageNode {
  return handOff('fromGpuBuffer', type, [], (pass) => copyRows(pass, pass.result, rows, 'in'));
}

export function writeBuffer(image: ImageNode, rows: BufferRows): Node {
  const source = new Input(image);
  return handOff('toGpuBuffer', bufferOf(0), [source], (pass) => copyRows(pass, pass.image(source), rows, 'out'));
}

export function readTexture(type: ImageType, texture: GPUTexture): ImageNode {
  const shader = readTextureShader({ format: type.format, srgb: texture.format.endsWith('-srgb') });
  return handOff('fromGpuTexture', type, [], (pass) => {
    const { result } = pass;
    pass.dispatch(shader, threadPerQuad(result.region), { texture: new ForeignTexture(texture), result });
  });
}

export function writeTexture(image: ImageNode, texture: GPUTexture): Node {
  const source = new Input(image);
  const shader = writeTextureShader({ format: image.type.format, srgb: texture.format.endsWith('-srgb') });
  return handOff('toGpuTexture', bufferOf(0), [source], (pass) => {
    pass.draw({ ...shader, drawsTo: texture.format }, () => texture, { source });
  });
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
  const words = (width * BYTES_PER_PIXEL[image.format]) / 4;
  const sides: [DeviceBuffer, number[]][] = [
    [new ForeignBuffer(rows.buffer, rows.end), [rows.offset / 4, rows.bytesPerRow / 4]],
    [image, [0, image.rowBytes / 4]],
  ];
  const [[source, inSource], [result, inResult]] = direction === 'in' ? sides : sides.reverse();
  pass.dispatch(
    copyRowsShader(),
    { threads: [Math.ceil(words / 4), height] },
    { source, result, rows: { size: [words, height], inSource, inResult } },
  );
}
