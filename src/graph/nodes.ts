import type { Border } from '../core/border.js';
import { bytesOf } from '../core/memory.js';
import type { Region } from '../core/region.js';
import type { FoldKernel, Kernel, TileKernel, WholeKernel } from './kernel.js';
import type { PointwiseStep } from './pointwise-step.js';
import type { BufferType, ImageType, ValueType } from './types.js';

/** A value that has not been computed yet. Nodes are immutable, and belong to no engine. */
export type Node<Type extends ValueType = ValueType> =
  SourceNode<Type> | ResultNode<Type> | CachedNode<Type> | (Type extends ImageType ? PointwiseNode : never);
export type ImageNode = Node<ImageType>;
export type BufferNode = Node<BufferType>;

/** Host memory. A backend's copy of it is only a cache. */
export interface SourceNode<Type extends ValueType = ValueType> {
  readonly kind: 'source';
  readonly type: Type;
  readonly bytes: Uint8Array;
}

/** One output of a kernel. */
export interface ResultNode<Type extends ValueType = ValueType> {
  readonly kind: 'result';
  readonly type: Type;
  readonly kernel: Kernel;
  readonly index: number;
}

/** A step that the planner fuses with its pointwise neighbours. */
export interface PointwiseNode {
  readonly kind: 'pointwise';
  readonly type: ImageType;
  readonly input: ImageNode;
  readonly step: PointwiseStep;
}

/** A value that the backend holds on to after computing it. */
export interface CachedNode<Type extends ValueType = ValueType> {
  readonly kind: 'cached';
  readonly type: Type;
  /** A pinned value stays until it is released; any other may be evicted, and is then computed again. */
  readonly pinned: boolean;
  /** How to compute the value. It is called only when the backend does not hold it, and may throw. */
  origin(): Node<Type>;
}

/** One use of a node by a kernel. The object itself is the kernel's handle on the data. */
export class Input<Type extends ValueType = ValueType> {
  readonly node: Node<Type>;
  /** The part of an image that a region of the output depends on. Without it, the kernel gets the whole value. */
  readonly needs?: (output: Region) => Region;
  /**
   * What the kernel sees where `needs` reaches past the image; without it, the need is clipped. Unless the border is
   * `wrap`, the part of the need inside the image must hold every pixel that the border repeats.
   */
  readonly border?: Border;

  constructor(node: Node<Type>, needs?: (output: Region) => Region, border?: Border) {
    this.node = node;
    this.needs = needs;
    this.border = border;
  }
}

export function sameRegion(region: Region): Region {
  return region;
}

export function sourceNode<Type extends ValueType>(type: Type, data: ArrayBufferView): SourceNode<Type> {
  return { kind: 'source', type, bytes: bytesOf(data) };
}

/** `changes` says what the step does to the image's type. */
export function pointwiseNode(
  input: ImageNode,
  step: PointwiseStep,
  changes: Partial<Pick<ImageType, 'format' | 'opaque' | 'gray'>> = {},
): ImageNode {
  return { kind: 'pointwise', type: { ...input.type, ...changes }, input, step };
}

export function tileNode(type: ImageType, kernel: Omit<TileKernel, 'kind' | 'outputs'>): ImageNode {
  return { kind: 'result', type, kernel: { kind: 'tile', outputs: [type], ...kernel }, index: 0 };
}

export function foldNode(type: BufferType, kernel: Omit<FoldKernel, 'kind' | 'outputs'>): BufferNode {
  return { kind: 'result', type, kernel: { kind: 'fold', outputs: [type], ...kernel }, index: 0 };
}

/** One node for each output. */
export function wholeNodes<const Types extends readonly ValueType[]>(
  outputs: Types,
  definition: Omit<WholeKernel, 'kind' | 'outputs'>,
): { [K in keyof Types]: ResultNode<Types[K]> } {
  const kernel: WholeKernel = { kind: 'whole', outputs, ...definition };
  const nodes = outputs.map((type, index): ResultNode => ({ kind: 'result', type, kernel, index }));
  return nodes as { [K in keyof Types]: ResultNode<Types[K]> };
}
