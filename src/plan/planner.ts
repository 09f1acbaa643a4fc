// Turns a graph into a plan. It walks back from the targets, stops at sources and at what the backend holds, and fuses
// each run of pointwise steps into one pass. The same plan serves either backend.
import type { Kernel } from '../graph/kernel.js';
import type { CachedNode, DeferredNode, ImageNode, Node, PointwiseNode, SourceNode } from '../graph/nodes.js';
import { cacheKeyOf } from './cache-keys.js';
import type { Pass, Plan, Read, Value } from './plan.js';

/** A node to compute, and where its bytes go. With no `into` it stays with the backend. */
export interface Target {
  readonly node: Node;
  readonly into?: Uint8Array;
  /** How many of the bytes are needed. It is asked once the request's small results are on the host. */
  readonly neededBytes?: () => number;
  /** The group of the passes that this target is the first to need. */
  readonly group?: string;
}

export interface PlanningContext {
  isHeld(node: CachedNode): boolean;
  /** Turns a run of pointwise steps over a stored image into a kernel's result. `shared` lasts for one plan. */
  fuse(input: ImageNode, run: readonly PointwiseNode[], shared: Map<PointwiseNode, ImageNode>): ImageNode;
}

/** Orders the passes that the targets need, each once. */
export function planRequest(targets: readonly Target[], context: PlanningContext): Plan {
  const planner = new Planner(context);
  const reads: Read[] = [];
  for (const { node, into, neededBytes, group } of targets) {
    planner.group = group;
    const value = planner.valueFor(node);
    if (into) reads.push({ value, into, neededBytes });
  }
  return { inputs: planner.inputs, passes: planner.passes, reads };
}

class Planner {
  readonly inputs: Value[] = [];
  readonly passes: Pass[] = [];
  group: string | undefined;
  readonly #context: PlanningContext;
  readonly #values = new Map<Node, Value>();
  readonly #passOf = new Map<Kernel, Pass>();
  readonly #standIns = new Map<Node, Node>();
  readonly #sharedByRuns = new Map<PointwiseNode, ImageNode>();

  constructor(context: PlanningContext) {
    this.#context = context;
  }

  // Depth first with a stack of its own, since a chain may be longer than the call stack is deep.
  valueFor(target: Node): Value {
    const stack = [target];
    while (stack.length > 0) {
      const node = stack[stack.length - 1];
      const needed = this.#values.has(node) ? [] : this.#dependencies(node);
      const depth = stack.length;
      for (let i = needed.length - 1; i >= 0; i--) if (!this.#values.has(needed[i])) stack.push(needed[i]);
      if (stack.length === depth) this.#resolve(stack.pop() as Node);
    }
    return this.#resolve(target);
  }

  #dependencies(node: Node): Node[] {
    if (node.kind === 'source' || this.#heldAs(node)) return [];
    return node.kind === 'result' ? node.kernel.inputs.map((input) => input.node) : [this.#standIn(node)];
  }

  #heldAs(node: Node): CachedNode | undefined {
    const key = cacheKeyOf(node);
    return key && this.#context.isHeld(key) ? key : undefined;
  }

  /** The node that computes the same value. */
  #standIn(node: CachedNode | DeferredNode | PointwiseNode): Node {
    let standIn = this.#standIns.get(node);
    if (!standIn) {
      standIn =
        node.kind === 'pointwise' ? this.#context.fuse(...runEndingAt(node), this.#sharedByRuns) : node.origin();
      this.#standIns.set(node, standIn);
    }
    return standIn;
  }

  #resolve(node: Node): Value {
    const value = this.#values.get(node) ?? this.#newValue(node);
    this.#values.set(node, value);
    return value;
  }

  #newValue(node: Node): Value {
    if (node.kind === 'source') return this.#input(node);
    const key = cacheKeyOf(node);
    if (key && this.#context.isHeld(key)) return this.#input(key);
    const value =
      node.kind === 'result' ? this.#pass(node.kernel).outputs[node.index] : this.#resolve(this.#standIn(node));
    if (key) value.cacheAs.push(key);
    return value;
  }

  #input(node: SourceNode | CachedNode): Value {
    const label = `${node.kind === 'source' ? 'source' : 'kept'} ${this.inputs.length + 1}`;
    const value = {
      label,
      type: node.type,
      cacheAs: [],
      ...(node.kind === 'source' ? { source: node } : { held: node }),
    };
    this.inputs.push(value);
    return value;
  }

  #pass(kernel: Kernel): Pass {
    let pass = this.#passOf.get(kernel);
    if (!pass) {
      const label = `pass ${this.passes.length + 1} output`;
      const outputs = kernel.outputs.map((type, i) => ({ label: i ? `${label} ${i + 1}` : label, type, cacheAs: [] }));
      pass = { kernel, inputs: kernel.inputs.map((input) => this.#resolve(input.node)), outputs, group: this.group };
      this.#passOf.set(kernel, pass);
      this.passes.push(pass);
    }
    return pass;
  }
}

/**
 * A run reaches back to the last stored value, even where a step on the way is a result of its own: starting from that
 * rounded result would make the picture depend on what else was asked for.
 */
export function runEndingAt(last: PointwiseNode): [input: ImageNode, run: PointwiseNode[]] {
  const run = [last];
  let first = last;
  while (!first.step?.isolated && first.input.kind === 'pointwise') {
    first = first.input;
    run.push(first);
  }
  return [first.input, run.reverse()];
}
