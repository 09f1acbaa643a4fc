// The part of gifenc that Kiln uses. The package has no types of its own.
declare module 'gifenc' {
  export type Palette = number[][];

  export interface FrameOptions {
    palette: Palette;
    delay: number;
    /** -1 to play once, and 0 for ever. */
    repeat: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }

  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
  /** These two read all of the array's buffer, and ignore alpha. */
  export function quantize(rgba: Uint8Array, colors: number): Palette;
  export function applyPalette(rgba: Uint8Array, palette: Palette): Uint8Array;
}
