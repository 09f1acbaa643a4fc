import { ELEMENT_TYPES } from '../../core/abi.js';
import { viewAs } from '../../core/memory.js';
import type { CpuPass } from '../../graph/cpu-pass.js';
import { DeviceBuffer, type GpuPass, Table } from '../../graph/gpu-pass.js';
import { type BufferNode, Input } from '../../graph/nodes.js';
import type { BufferType } from '../../graph/types.js';

/** What an array holds. */
export type ElementType = (typeof ELEMENT_TYPES)[number];

export const ELEMENT_ARRAYS = { u32: Uint32Array, i32: Int32Array, f32: Float32Array } as const;

export const ELEMENT_RANGES = {
  u32: [0, 2 ** 32 - 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  f32: [-Infinity, Infinity],
} as const;

/** An array as kernels see it. */
export interface ArrayNodes<Type extends ElementType = ElementType> {
  readonly type: Type;
  /** Room for as many elements as there can be. Past the length it holds junk. */
  readonly elements: BufferNode;
  /** One u32, where the length is known only on the device. Without it, `elements` is full. */
  readonly count?: BufferNode;
  /** Two u32 that differ if a step on the way paired arrays of those lengths. PreparedRequest the array then fails. */
  readonly pairing?: BufferNode;
}

export function capacityOf({ elements }: ArrayNodes): number {
  return elements.type.byteLength / 4;
}

/** An array in a recording. A buffer as `length` holds one u32. */
export interface DeviceArray {
  readonly type: ElementType;
  readonly source: DeviceBuffer;
  readonly length: number | DeviceBuffer;
}

/** The most elements that there can be, which is what sizes a dispatch. */
export function boundOf({ source, length }: DeviceArray): number {
  return length instanceof DeviceBuffer ? source.byteLength / 4 : length;
}

/** What to bind as `elementCount`. A known length is a buffer too, so that one shader serves both cases. */
export function elementCountOf({ length }: DeviceArray): DeviceBuffer | Table {
  return length instanceof DeviceBuffer ? length : new Table(Uint32Array.of(length));
}

/** What elements.wgsl expects. */
export function elementsOf(type: ElementType): { ELEMENT: number } {
  return { ELEMENT: ELEMENT_TYPES.indexOf(type) };
}

/** One use of an array by a kernel. */
export class ArrayInput {
  readonly inputs: readonly Input<BufferType>[];
  readonly #array: ArrayNodes;

  constructor(array: ArrayNodes) {
    this.#array = array;
    this.inputs = (array.count ? [array.elements, array.count] : [array.elements]).map((node) => new Input(node));
  }

  onDevice(pass: GpuPass): DeviceArray {
    const [source, length = capacityOf(this.#array)] = this.inputs.map((input) => pass.buffer(input));
    return { type: this.#array.type, source, length };
  }

  /** The bits of the elements that there are. */
  onHost(pass: CpuPass): Uint32Array {
    const [words, count] = this.inputs.map((input) => viewAs(Uint32Array, pass.input(input)));
    return words.subarray(0, count?.[0]);
  }
}

/** A CPU task's share of an array: 1 MiB, which stays in a core's cache. Float sums depend on it, and not on threads. */
export const CHUNK_LENGTH = 2 ** 18;

/** What it costs to move an element through a CPU task, in multiply-adds. */
export const ELEMENT_COST = 4;

export function chunkCount(words: Uint32Array, chunkLength: number = CHUNK_LENGTH): number {
  return Math.ceil(words.length / chunkLength);
}

export function chunkOf(words: Uint32Array, index: number, chunkLength: number = CHUNK_LENGTH): Uint32Array {
  return words.subarray(index * chunkLength, (index + 1) * chunkLength);
}

/** Visits each chunk on the calling thread, with turns for the event loop: for work that costs less than a task's copies. */
export function forChunksHere(pass: CpuPass, words: Uint32Array, visit: (index: number) => void): Promise<void> {
  return pass.run(chunkCount(words), 0, (_, index) => visit(index));
}
