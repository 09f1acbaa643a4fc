import type { Channels } from '../core/layout.js';
import type { Picture, PixelFormat } from '../core/pixels.js';
import type { Size } from '../core/region.js';

/** What a header says that the picture will be. */
export interface Outline extends Size {
  readonly format: PixelFormat;
  readonly channels: Channels;
}

/** For a format that Kiln reads itself. */
export interface FormatReader {
  outline(bytes: Uint8Array, name: string): Outline;
  /** With `partial`, pixels that the file lacks are left as zeros. */
  read(bytes: Uint8Array, name: string, maxPixels: number, partial?: boolean): Picture;
}

export async function loadReader(format: string): Promise<FormatReader> {
  if (format === 'gif') return import('./gif/first-frame.js');
  return format === 'bmp' ? import('./bmp/read.js') : import('./netpbm/read.js');
}
