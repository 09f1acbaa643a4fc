import type { Region } from '../core/region.js';
import type { Input } from './nodes.js';
import type { ImageType } from './types.js';

/** The name of a WebAssembly export, or a JavaScript function, which keeps its task on the calling thread. */
export type Entry = string | ((memory: ArrayBuffer, ...args: number[]) => void);

export interface Call {
  readonly entry: Entry;
  readonly args: readonly number[];
}

/** The most pixels in a span: few enough that its floats stay in the first-level cache. */
export const SPAN_PIXELS = 1024;

/**
 * Work for one thread, in its private WebAssembly memory. The methods that place data return its address, which is a
 * multiple of 16 and has 64 spare bytes after it, so vector loops need no scalar tail.
 */
export interface CpuTask {
  /** Copied in before the calls. */
  read(data: ArrayBufferView): number;
  /** Copied out after the calls. */
  write(data: ArrayBufferView): number;
  /** Holds junk. */
  scratch(byteLength: number): number;
  call(entry: Entry, ...args: number[]): void;
  /** Makes the calls for each span of each row of `region`, with `x, y, count` before their own arguments. */
  callForSpans(region: Region, calls: readonly Call[]): void;
}

/** What a tile or fold kernel builds its part of a task on. Images are passed as the address of a `View`. */
export interface CpuTile extends CpuTask {
  /** The region to make or, for a fold, to summarise. */
  readonly region: Region;
  readonly output: number;
  /** An image's view covers all that the input needs, with its border already filled in. */
  input(input: Input): number;
  regionOf(input: Input<ImageType>): Region;
}

/** What a whole kernel works with. Images are rows with no padding. */
export interface CpuPass {
  readonly threads: number;
  /** They hold junk. */
  readonly outputs: readonly Uint8Array[];
  input(input: Input): Uint8Array;
  /** Host memory for this pass alone. It holds junk. */
  temporary(byteLength: number): Uint8Array;
  /** Runs `count` tasks side by side. `work`, their total in multiply-adds, says whether workers are worth it. */
  run(count: number, work: number, build: (task: CpuTask, index: number) => void): Promise<void>;
}
