import type { isOpaque } from '../core/pixels.js';
import type { CpuPlatform } from '../cpu/workers/scheduler.js';
import type { GpuPlatform } from '../gpu/device/gpu-platform.js';
import type { Codecs } from './codecs.js';
import type { SvgPainter, TextPainter } from './painters.js';
import type { VideoPlatform } from './video-platform.js';

/** All that differs between Node and a browser. An entry point hands one to the engine. */
export interface Platform extends CpuPlatform, GpuPlatform, Codecs {
  /** Memory that may hold junk. Unlike zeroed memory it is often warm, and then takes a third of the time to fill. */
  allocate(byteLength: number): ArrayBuffer;
  /** A quicker `isOpaque`, where the platform can afford to load one. */
  loadOpacityCheck?(): Promise<typeof isOpaque>;
  /** Gives no adapter, and prints nothing, where there is none. */
  findAdapter(options: { software: boolean }): Promise<GPUAdapter | undefined>;
  /** Why there may be no adapter, and what to do about it. */
  gpuAdvice(): Promise<string>;
  /** It may give up, with `checkFileSize`, on a file of more than `maxBytes`, or with `throwIfAborted`. */
  readFile(path: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array>;
  /** Leaves the whole file or none of it, and creates missing folders. */
  writeFile(path: string, bytes: Uint8Array, options: { overwrite: boolean }): Promise<void>;
  loadSvgPainter(): Promise<SvgPainter>;
  loadTextPainter(): Promise<TextPainter>;
  /** @internal Users' type checkers would need Mediabunny for it. */
  loadVideo(): Promise<VideoPlatform>;
}
