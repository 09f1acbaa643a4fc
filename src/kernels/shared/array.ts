import type { BufferNode } from '../../graph/nodes.js';

/** What an array holds. Kernels know a type by its index in this list. */
export const ELEMENT_TYPES = ['u32', 'i32', 'f32'] as const;
export type ElementType = (typeof ELEMENT_TYPES)[number];

/** An array as kernels see it. */
export interface ArrayNodes<Type extends ElementType = ElementType> {
  readonly type: Type;
  /** Room for as many elements as there can be. Past the length it holds junk. */
  readonly elements: BufferNode;
  /** One u32, where the length is known only on the device. Without it, `elements` is full. */
  readonly count?: BufferNode;
}

export function capacityOf({ elements }: ArrayNodes): number {
  return elements.type.byteLength / 4;
}
