import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { pixelBytes } from '../../core/layout.js';
import { choice, integer, invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import { checkPixelCount, PIXEL_FORMATS, type PixelFormat } from '../../core/pixels.js';
import { BufferUsage, TextureUsage } from '../../gpu/device/flags.js';
import { type ImageNode, withChannels } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { rgbaOf } from '../../graph/types.js';
import {
  type BufferRows,
  readBuffer,
  readTexture,
  writeBuffer,
  writeTexture,
} from '../../kernels/io/hand-off/hand-off.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';

declare global {
  // They merge with WebGPU's own types where a project has them, and stand in for them where it has not.
  interface GPUBuffer {}
  interface GPUTexture {}
}

/** Where RGBA rows lie in a buffer. Both are in bytes, and multiples of 4. */
export interface GpuBufferLayout {
  /** By default 0. */
  offset?: number;
  /** By default, rows have no padding. */
  bytesPerRow?: number;
}

export interface GpuBufferSource extends GpuBufferLayout {
  /** It needs the `STORAGE` usage. */
  buffer: GPUBuffer;
  width: number;
  height: number;
  /** By default `u8`. */
  format?: PixelFormat;
}

export interface ToGpuBufferOptions extends GpuBufferLayout, Abortable {}

const LAYOUT = {
  offset: integer(0, 2 ** 32).default(0),
  bytesPerRow: integer(4, 2 ** 32).optional(),
};

/** `checkBuffer` looks at it. */
export const GPU_BUFFER = satisfying<GPUBuffer>('buffer', 'a GPUBuffer', () => true);

const SOURCE = {
  ...LAYOUT,
  buffer: GPU_BUFFER,
  width: integer(1, 2 ** 30),
  height: integer(1, 2 ** 30),
  format: choice(PIXEL_FORMATS).default('u8'),
};

/** The textures that can be handed over, and the format of an image that is read from each. */
const TEXTURE_FORMATS: Partial<Record<GPUTextureFormat, PixelFormat>> = {
  rgba8unorm: 'u8',
  'rgba8unorm-srgb': 'u8',
  bgra8unorm: 'u8',
  'bgra8unorm-srgb': 'u8',
  rgb10a2unorm: 'u16',
  rgba16unorm: 'u16',
  rgba16float: 'f32',
  rgba32float: 'f32',
};

export function nodeOfGpuBuffer(session: Session, source: unknown): ImageNode {
  const { buffer, width, height, format, ...layout } = parseOptions('fromGpuBuffer', SOURCE, source);
  const type = foreignType(session, 'fromGpuBuffer', width, height, format);
  return readBuffer('fromGpuBuffer', type, rowsIn('fromGpuBuffer', buffer, type, layout));
}

export function nodeOfGpuTexture(session: Session, texture: GPUTexture): ImageNode {
  const format = checkTexture('fromGpuTexture', texture, 'TEXTURE_BINDING');
  return readTexture(foreignType(session, 'fromGpuTexture', texture.width, texture.height, format), texture);
}

export function prepareBufferWrite(
  session: Session,
  image: ImageNode,
  buffer: GPUBuffer,
  options: unknown,
): PreparedRequest<void> {
  requireGpu(session, 'toGpuBuffer');
  const { signal, ...layout } = parseOptions('toGpuBuffer', { ...LAYOUT, signal: signalParameter }, options);
  const rgba = withChannels(image, 4);
  const node = writeBuffer('toGpuBuffer', rgba, rowsIn('toGpuBuffer', buffer, rgba.type, layout));
  return { targets: [{ node }], signal, finish() {} };
}

export function prepareTextureWrite(session: Session, image: ImageNode, texture: GPUTexture): PreparedRequest<void> {
  requireGpu(session, 'toGpuTexture');
  checkTexture('toGpuTexture', texture, 'RENDER_ATTACHMENT');
  const [wanted, got] = [image.type, texture].map(({ width, height }) => `${width}×${height}`);
  if (got !== wanted) throw invalidParameter('toGpuTexture', "the texture's size", wanted, got);
  return { targets: [{ node: writeTexture(image, texture) }], finish() {} };
}

export function requireGpu(session: Session, action: string): void {
  session.assertOpen(action);
  if (session.backend.kind === 'gpu') return;
  throw new KilnError('needs-gpu', `${action} needs the GPU backend: pass your device to createEngine`);
}

function foreignType(session: Session, action: string, width: number, height: number, format: PixelFormat): ImageType {
  requireGpu(session, action);
  checkPixelCount(action, width, height, session.settings.maxPixels);
  return rgbaOf({ width, height }, format);
}

export function checkBuffer(action: string, buffer: GPUBuffer, byteLength: number): void {
  if (typeof buffer?.mapAsync !== 'function') throw invalidParameter(action, 'the buffer', 'a GPUBuffer', buffer);
  if (!(buffer.usage & BufferUsage.STORAGE)) {
    throw invalidParameter(action, "the buffer's usage", 'flags that include STORAGE', buffer.usage);
  }
  if (buffer.size < byteLength)
    throw invalidParameter(action, "the buffer's size", `at least ${byteLength} bytes`, buffer.size);
}

export function rowsIn(action: string, buffer: GPUBuffer, type: ImageType, layout: GpuBufferLayout): BufferRows {
  const rowBytes = type.width * pixelBytes(type);
  const { offset = 0, bytesPerRow = rowBytes } = layout;
  if (offset % 4) throw invalidParameter(action, 'offset', 'a multiple of 4', offset);
  if (bytesPerRow % 4 || bytesPerRow < rowBytes) {
    throw invalidParameter(action, 'bytesPerRow', `a multiple of 4 from ${rowBytes} up`, bytesPerRow);
  }
  const end = offset + (type.height - 1) * bytesPerRow + rowBytes;
  checkBuffer(action, buffer, end);
  return { buffer, offset, bytesPerRow, end };
}

function checkTexture(action: string, texture: GPUTexture, usage: keyof typeof TextureUsage): PixelFormat {
  if (typeof texture?.createView !== 'function' || texture.dimension !== '2d' || texture.sampleCount !== 1) {
    throw invalidParameter(action, 'the texture', 'a 2D GPUTexture with one sample', texture);
  }
  if (!(texture.usage & TextureUsage[usage])) {
    throw invalidParameter(action, "the texture's usage", `flags that include ${usage}`, texture.usage);
  }
  const format = TEXTURE_FORMATS[texture.format];
  if (format) return format;
  throw invalidParameter(
    action,
    "the texture's format",
    `one of ${Object.keys(TEXTURE_FORMATS).join(', ')}`,
    texture.format,
  );
}
