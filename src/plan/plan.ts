// A plan is a graph put in order: values, and the passes that make each from earlier ones.
import type { Kernel } from '../graph/kernel.js';
import type { CachedNode, SourceNode } from '../graph/nodes.js';
import type { ValueType } from '../graph/types.js';

/** Stored data: it comes from a source, from the backend's cache, or from a pass. */
export interface Value {
  readonly label: string;
  readonly type: ValueType;
  readonly source?: SourceNode;
  readonly held?: CachedNode;
  /** The nodes for which the backend holds on to this value afterwards. */
  readonly cacheAs: CachedNode[];
}

export interface Pass {
  readonly kernel: Kernel;
  /** One for each of the kernel's inputs. */
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  /** Passes in a row with the same group are timed as one, under this name. */
  readonly group?: string;
}

export interface Read {
  readonly value: Value;
  readonly into: Uint8Array;
  readonly neededBytes?: () => number;
}

/** A request as plain data, which either backend can run. */
export interface Plan {
  /** Values that exist before the first pass. */
  readonly inputs: readonly Value[];
  readonly passes: readonly Pass[];
  readonly reads: readonly Read[];
}

export function valuesOf(plan: Plan): Value[] {
  const values = [...plan.inputs];
  for (const { outputs } of plan.passes) for (const value of outputs) values.push(value);
  return values;
}

/** In multiply-adds, roughly. `sizeOf` counts the pixels or elements of the pass's values, however they are given. */
export function workOfPass<T>(
  { kernel }: Pass,
  inputs: readonly T[],
  outputs: readonly T[],
  sizeOf: (value: T) => number,
): number {
  let size = 0;
  // A tile kernel states its cost for each pixel that it makes.
  for (const it of kernel.kind === 'tile' ? outputs : inputs.concat(outputs)) size = Math.max(size, sizeOf(it));
  return kernel.cost * size;
}

/** Works out the kernels' tables. It yields wherever the event loop should have a turn, which as a rule is never. */
export function* tabulating({ passes }: Plan, backend: 'gpu' | 'cpu'): Generator<void> {
  for (const { kernel } of passes) for (const table of kernel.tables?.(backend) ?? []) yield* table.steps();
}
