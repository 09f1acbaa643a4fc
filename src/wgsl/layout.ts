// Where the parts of a WGSL value lie in a buffer.
import { roundUp } from '../core/memory.js';
import type { ElementType } from '../kernel-kit/array/array.js';

export type Layout = ScalarLayout | ListLayout | StructLayout;

interface Placement {
  /** The type, as messages name it. */
  readonly name: string;
  readonly size: number;
  readonly align: number;
}

export interface ScalarLayout extends Placement {
  readonly kind: 'scalar';
  readonly type: ElementType;
}

/** A vector, an array, or a matrix as a list of its columns. */
export interface ListLayout extends Placement {
  readonly kind: 'list';
  readonly item: Layout;
  readonly stride: number;
  /** Absent for an array that is as long as its buffer. Its `size` is that of one item. */
  readonly count?: number;
}

export interface StructLayout extends Placement {
  readonly kind: 'struct';
  readonly members: readonly { readonly name: string; readonly offset: number; readonly layout: Layout }[];
}

/** The array with no fixed length that a type is, or that is its last `member`. */
export function openArrayOf(layout: Layout): { list: ListLayout; offset: number; member?: string } | undefined {
  if (layout.kind === 'list') return layout.count === undefined ? { list: layout, offset: 0 } : undefined;
  const last = layout.kind === 'struct' ? layout.members.at(-1) : undefined;
  const list = last && openArrayOf(last.layout)?.list;
  return list && { list, offset: last.offset, member: last.name };
}

/** For a type with no struct in it: the type of its numbers, and how many it has. An open array counts one item. */
export function numbersIn(layout: Layout): { type: ElementType; count: number } | undefined {
  if (layout.kind !== 'list') return layout.kind === 'scalar' ? { type: layout.type, count: 1 } : undefined;
  const item = numbersIn(layout.item);
  return item && { type: item.type, count: item.count * (layout.count ?? 1) };
}

export function byteLengthOf(layout: Layout, length: number): number {
  const open = openArrayOf(layout);
  if (!open) return layout.size;
  return open.member
    ? roundUp(open.offset + Math.max(1, length) * open.list.stride, layout.align)
    : length * open.list.stride;
}

/** Equal for types whose values are the same bytes under the same member names. */
export function signatureOf(layout: Layout): string {
  return JSON.stringify(layout, (_, part) => (part?.kind ? { ...part, name: undefined } : part));
}
