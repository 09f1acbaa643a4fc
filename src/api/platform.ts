import type { Picture } from '../core/pixels.js';
import type { CpuPlatform } from '../cpu/scheduler.js';
import type { FileFormat } from '../formats/file-formats.js';

export interface DecodedPicture extends Picture {
  /** The file's format, such as `jpeg`. */
  readonly fileFormat: string;
}

export interface EncoderSettings {
  readonly quality: number | undefined;
  readonly lossless: boolean | undefined;
}

/** All that differs between Node and a browser. An entry point hands one to the engine. */
export interface Platform extends CpuPlatform {
  /** Gives no adapter, and prints nothing, where there is none. */
  findAdapter(options: { software: boolean }): Promise<GPUAdapter | undefined>;
  /** What to do about a missing adapter. */
  gpuAdvice(): string;
  readFile(path: string): Promise<Uint8Array>;
  /** Leaves the whole file or none of it, and creates missing folders. */
  writeFile(path: string, bytes: Uint8Array, options: { overwrite: boolean }): Promise<void>;
  /** For the formats that Kiln has no reader of its own for. `name` is for messages. */
  decode(bytes: Uint8Array, name: string, maxPixels: number): Promise<DecodedPicture>;
  encode(picture: Picture, format: FileFormat, settings: EncoderSettings): Promise<Uint8Array<ArrayBuffer>>;
}
