// What a kernel sees of the GPU backend. It touches no device: it records dispatches over names for memory, and the
// backend later finds buffers and pipelines for them.
import { BORDERS, SAMPLE_FORMATS } from '../core/abi.js';
import type { Border } from '../core/border.js';
import { type PixelLayout, pixelBytes, SAMPLE_BYTES } from '../core/layout.js';
import type { Region } from '../core/region.js';
import type { Constants } from '../wgsl/module.js';
import type { Shader, ShaderSpec, Triple } from '../wgsl/shader.js';
import type { UniformValue } from '../wgsl/uniforms.js';
import type { Input } from './nodes.js';
import type { ImageType } from './types.js';

/** What a kernel may adapt to. */
export interface GpuTraits {
  readonly subgroups: boolean;
  readonly subgroupSizes: readonly [min: number, max: number];
  /** A driver that runs on the CPU. */
  readonly software: boolean;
  readonly maxWorkgroupBytes: number;
  readonly maxWorkgroupInvocations: number;
  readonly maxWorkgroupSize: Triple;
  readonly maxWorkgroupsPerDimension: number;
  readonly maxStorageBuffers: number;
  readonly maxBindingBytes: number;
}

/** Names device memory in a recording. Real buffers are chosen when it is submitted, and hold junk until written. */
export class DeviceBuffer {
  readonly label: string;
  readonly byteLength: number;

  constructor(label: string, byteLength: number) {
    this.label = label;
    this.byteLength = byteLength;
  }
}

/** Shaders move pixels in quads of four, so that each access to RGBA is 16 bytes wide. */
export function quadsIn(pixels: number): number {
  return Math.ceil(pixels / 4);
}

/** A region of an image, with each row padded to whole quads. */
export class DeviceImage extends DeviceBuffer {
  readonly region: Region;
  readonly layout: PixelLayout;
  readonly rowBytes: number;

  constructor(label: string, region: Region, layout: PixelLayout) {
    const rowBytes = quadsIn(region.width) * 4 * pixelBytes(layout);
    super(label, rowBytes * region.height);
    this.region = region;
    this.layout = layout;
    this.rowBytes = rowBytes;
  }
}

/** What the kit's templates expect to be told of the image that is bound as `name`. */
export function imageConstants(name: string, { format, channels }: PixelLayout, border: Border = 'clamp'): Constants {
  const prefix = name.toUpperCase();
  // RGBA is bound as 16-byte vectors, and any other layout as groups of four samples.
  const words = channels === 4 ? 4 : SAMPLE_BYTES[format];
  return {
    [`${prefix}_FORMAT`]: SAMPLE_FORMATS.indexOf(format),
    [`${prefix}_CHANNELS`]: channels,
    [`${prefix}_BORDER`]: BORDERS.indexOf(border),
    [`${prefix}_WORDS`]: words,
    [`${prefix}_ELEMENT`]: words === 1 ? 'array<u32, 1>' : `vec${words}u`,
  };
}

/** The same for images that have the same constants. */
export function keyOfImage([name, { format, channels }, border]: Parameters<typeof imageConstants>): string {
  return `${name} ${format} ${channels} ${border}`;
}

/** The first bytes of a caller's buffer. */
export class ForeignBuffer extends DeviceBuffer {
  readonly buffer: GPUBuffer;

  constructor(buffer: GPUBuffer, byteLength: number) {
    super("the caller's buffer", byteLength);
    this.buffer = buffer;
  }
}

/** A caller's texture, to read. */
export class ForeignTexture {
  readonly texture: GPUTexture;

  constructor(texture: GPUTexture) {
    this.texture = texture;
  }
}

/** Host data that a shader reads as a buffer. It travels in the frame's ring, so it should be small. */
export class Table {
  readonly data: ArrayBufferView;

  constructor(data: ArrayBufferView) {
    this.data = data;
  }
}

export type Resource = DeviceBuffer | Table | ForeignTexture;

/** A shader's buffers and uniforms, by name. An image also sets its `View` and its `imageConstants`. */
export type Bindings = Readonly<Record<string, Input | Resource | UniformValue>>;

/**
 * The size of a dispatch. `threads` and `workgroups` round up, and may be folded or cut, so their shaders must find
 * their place through `grid.wgsl`. `exactly` is passed on as it is, and `indirect` names a buffer of three workgroup counts.
 */
export type Grid =
  | { readonly threads: readonly [number, number?] }
  | { readonly workgroups: readonly [number, number?] }
  | { readonly exactly: Triple }
  | { readonly indirect: Input | DeviceBuffer };

/** What a render pass draws on. It is asked for as the pass is encoded, since a canvas's texture soon expires. */
export type Surface = (device: GPUDevice) => GPUTexture;

/** What a kernel records its GPU commands on. */
export interface GpuPass {
  readonly traits: GpuTraits;
  /** A slider may be moving, so one shader for all values is better than a faster one for each. Results must agree. */
  readonly isLive: boolean;
  readonly outputs: readonly DeviceBuffer[];
  /** The first output, where that is an image. */
  readonly result: DeviceImage;
  buffer(input: Input): DeviceBuffer;
  /** All of the image or, when the pass runs in tiles, the part that this tile needs. */
  image(input: Input<ImageType>): DeviceImage;
  /** A grid with no threads records nothing. */
  dispatch(shader: ShaderSpec | Shader, grid: Grid, bindings: Bindings): void;
  /** One triangle, in a render pass of its own. The shader must have a `drawsTo`. */
  draw(shader: ShaderSpec, surface: Surface, bindings: Bindings): void;
  clear(buffer: DeviceBuffer): void;
  copy(from: DeviceBuffer, to: DeviceBuffer, byteLength: number): void;
}
