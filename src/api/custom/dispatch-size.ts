import { isPlainObject, KilnError } from '../../core/errors.js';
import { invalidParameter } from '../../core/parameters.js';
import { AXES, type KernelProgram } from '../../custom/kernel/kernel-program.js';
import type { BufferNode } from '../../graph/nodes.js';
import type { Layout } from '../../wgsl/layout.js';
import type { Triple } from '../../wgsl/shader.js';
import { KilnArray } from '../array/array.js';
import { KilnBuffer } from './buffer.js';

type Extent = number | readonly [x: number, y?: number, z?: number];

/**
 * How much to run. `threads` rounds up to whole workgroups. `indirect` starts with three `u32` counts of workgroups,
 * which another kernel may have computed.
 */
export type DispatchSize =
  { readonly threads: Extent } | { readonly workgroups: Extent } | { readonly indirect: KilnArray<'u32'> | KilnBuffer };

/** A thread's id is a `u32`. */
const MOST_THREADS_ON_AXIS = 2 ** 32;
/** It keeps the parts that a grid runs in to some tens of thousands. */
const MOST_WORKGROUPS = 2 ** 32 - 1;

export function workgroupsOf(program: KernelProgram, size: unknown): Triple | BufferNode {
  const { name, workgroupSize } = program;
  const entries = isPlainObject(size) ? Object.entries(size) : [];
  const [unit, extent] = entries.length === 1 ? entries[0] : [];
  if (unit === 'indirect') return countsIn(name, extent);
  if (unit !== 'threads' && unit !== 'workgroups') {
    throw invalidParameter(name, 'the size', '{ threads }, { workgroups } or { indirect }', size);
  }
  const given: unknown[] = Array.isArray(extent) ? extent : [extent];
  if (given.length < 1 || given.length > 3) throw invalidParameter(name, unit, 'one, two or three numbers', extent);
  const [x, y, z] = AXES.map((axis, i) => {
    const count = (i < given.length ? given[i] : 1) as number;
    if (!Number.isInteger(count) || count < 1)
      throw invalidParameter(name, `${unit} in ${axis}`, 'a whole number from 1 up', count);
    const workgroups = unit === 'threads' ? Math.ceil(count / workgroupSize[i]) : count;
    const threads = workgroups * workgroupSize[i];
    if (threads <= MOST_THREADS_ON_AXIS) return workgroups;
    throw tooLarge(name, `${threads} threads in ${axis}`, MOST_THREADS_ON_AXIS);
  });
  if (x * y * z > MOST_WORKGROUPS) throw tooLarge(name, `${x}×${y}×${z} workgroups`, MOST_WORKGROUPS);
  return [x, y, z];
}

function tooLarge(owner: string, got: string, limit: number): KilnError {
  return new KilnError('too-large', `${owner}: the dispatch has ${got}, and the limit is ${limit}`);
}

function countsIn(owner: string, counts: unknown): BufferNode {
  if (counts instanceof KilnArray && counts.type === 'u32' && (counts.length ?? 0) >= 3) return counts.nodes.elements;
  if (counts instanceof KilnBuffer && counts.node.type.byteLength >= 12) {
    if ([0, 4, 8].every((offset) => hasCountAt(counts.layout, offset))) return counts.node;
  }
  throw invalidParameter(owner, 'indirect', 'an array or a buffer that starts with three u32', counts);
}

function hasCountAt(layout: Layout, offset: number): boolean {
  if (layout.kind === 'scalar') return offset === 0 && layout.type === 'u32';
  if (layout.kind === 'struct') return layout.members.some((it) => hasCountAt(it.layout, offset - it.offset));
  const isInside = offset >= 0 && offset < layout.stride * (layout.count ?? 3);
  return isInside && hasCountAt(layout.item, offset % layout.stride);
}
