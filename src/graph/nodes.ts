// The graph. A call such as `saturate` computes nothing: it adds a node that points at those it reads. The planner
// later walks back from the nodes that are asked for.

import type { Border } from '../core/border.js';
import type { Channels } from '../core/layout.js';
import { bytesOf } from '../core/memory.js';
import type { Region } from '../core/region.js';
import type { FoldKernel, Kernel, TileKernel, WholeKernel } from './kernel.js';
import type { PointwiseStep } from './pointwise-step.js';
import { type BufferType, describeType, type Facts, type ImageType, type ValueType } from './types.js';

/** A value that has not been computed yet. Nodes are immutable, and belong to no engine. */
export type Node<Type extends ValueType = ValueType> =
  | SourceNode<Type>
  | ResultNode<Type>
  | CachedNode<Type>
  | DeferredNode<Type>
  | (Type extends ImageType ? PointwiseNode : never);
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
  /** Without one, the pixels are only stored with another number of channels. */
  readonly step?: PointwiseStep;
}

/** A value whose kernels a page has yet to download. */
export interface DeferredNode<Type extends ValueType = ValueType> {
  readonly kind: 'deferred';
  readonly type: Type;
  /** It throws until they have come. */
  origin(): Node<Type>;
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

/** How a kernel reads an image. */
export interface Access {
  /** The part of the image that a region of the output depends on. Without it, the kernel gets all of it. */
  readonly needs?: (output: Region) => Region;
  /**
   * What the kernel sees where `needs` reaches past the image; without it, the need is clipped. Unless the border is
   * `wrap`, the part of the need inside the image must hold every pixel that the border repeats.
   */
  readonly border?: Border;
  /** The channel counts that the kernel can read; by default 4 alone. Any other image is converted to RGBA first. */
  readonly accepts?: readonly Channels[];
}

export const GRAY_OR_RGBA: readonly Channels[] = [1, 4];
/** For a kernel that reads only through the kit's loads. */
export const ANY_CHANNELS: readonly Channels[] = [1, 3, 4];

/** One use of a node by a kernel. The object itself is the kernel's handle on the data. */
export class Input<Type extends ValueType = ValueType> {
  /** In a layout that the kernel accepts. */
  readonly node: Node<Type>;
  readonly needs: Access['needs'];
  readonly border: Access['border'];

  constructor(node: Node<Type>, { needs, border, accepts }: Access = {}) {
    const { type } = node as Node;
    const suits = type.kind !== 'image' || accepts?.includes(type.channels);
    this.node = suits ? node : (withChannels(node as ImageNode, 4) as Node<Type>);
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

/** `result` has the facts that the step makes true, and any change of format. An opaque grey takes one channel. */
export function pointwiseNode(
  input: ImageNode,
  step: PointwiseStep,
  result: Facts & Partial<Pick<ImageType, 'format' | 'colorSpace'>>,
): ImageNode {
  const channels = result.opaque && result.gray ? 1 : 4;
  return { kind: 'pointwise', type: { ...input.type, ...result, channels }, input, step };
}

/**
 * The same picture with another number of channels, which its facts must allow. The planner fuses this like any
 * pointwise step, so after one it costs no pass of its own.
 */
export function withChannels(image: ImageNode, channels: Channels): ImageNode {
  const { type } = image;
  if (type.channels === channels) return image;
  if (type.colorSpace === 'none' || (channels < 4 && !type.opaque) || (channels === 1 && !type.gray)) {
    throw new Error(`${describeType(type)} cannot be stored in ${channels} channels`);
  }
  return { kind: 'pointwise', type: { ...type, channels }, input: image };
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
