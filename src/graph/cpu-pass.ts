// What a kernel sees of the CPU backend. It runs nothing itself: it lays out a thread's memory and lists calls into the
// WebAssembly module, and the backend has some thread carry that out. generated/entries.ts makes the calls, typed.
import type { Region } from '../core/region.js';
import type { Input } from './nodes.js';
import type { ImageType } from './types.js';

declare const BRAND: unique symbol;

/** A place in a thread's memory: a `usize` in AssemblyScript. */
export type Address = number & { readonly [BRAND]: 'address' };

/** A region of an image in a thread's memory: a `View` in AssemblyScript. */
export type View = number & { readonly [BRAND]: 'view' };

/** What most entries that make an image start with. */
export interface Views {
  readonly result: View;
  readonly source: View;
}

export const NULL_ADDRESS = 0 as Address;

export function offsetBy(address: Address, bytes: number): Address {
  return (address + bytes) as Address;
}

/** An entry in JavaScript, which keeps its task on the calling thread. */
export type ScriptEntry = (memory: ArrayBuffer, ...args: number[]) => void;

/** An entry that was compiled from WGSL at run time. No two have the same `id`. */
export interface CompiledEntry {
  readonly id: number;
  readonly module: WebAssembly.Module;
}

export interface Call {
  /** A number stands for a WebAssembly export. */
  readonly entry: number | ScriptEntry | CompiledEntry;
  /** By name for an export, and as a list for any other entry. */
  readonly args?: object;
  readonly perSpan?: false;
}

/** A call of an entry that starts with `x, y, count, span`. A span is a part of a row, as four planes of floats. */
export interface SpanCall extends Omit<Call, 'perSpan'> {
  readonly perSpan: true;
}

export function callOf(entry: number): (args?: object) => Call {
  return (args) => ({ entry, args });
}

export function spanCallOf(entry: number): (args?: object) => SpanCall {
  return (args) => ({ entry, args, perSpan: true });
}

/**
 * Work for one thread, in its private WebAssembly memory. The methods that place data return its address, which is a
 * multiple of 16 and has 64 spare bytes after it, so vector loops need no scalar tail.
 */
export interface CpuTask {
  /** Copied in before the calls. */
  read(data: ArrayBufferView): Address;
  /** Copied out after the calls. */
  write(data: ArrayBufferView): Address;
  /** Holds junk. */
  scratch(byteLength: number): Address;
  call(call: Call): void;
  /** Makes the calls for each span of each row of `region`. */
  callForSpans(region: Region, calls: readonly SpanCall[]): void;
}

/** What a tile or fold kernel builds its part of a task on. */
export interface CpuTile extends CpuTask {
  /** The region to make or, for a fold, to summarise. */
  readonly region: Region;
  /** For a tile kernel to fill. */
  readonly result: View;
  /** One for each output, of which `result` is the first. */
  readonly results: readonly View[];
  /** For a fold to fill. It starts zeroed. */
  readonly summary: Address;
  /** It covers all that the input needs, with its border already filled in. */
  view(input: Input<ImageType>): View;
  /** Of an input that is no image. */
  address(input: Input): Address;
  regionOf(input: Input<ImageType>): Region;
  /** Holds junk. */
  scratchView(type: ImageType, region: Region): View;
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
