// Finds the variables that a function reads and writes. WGSL refuses a call in which a variable that is written can be
// reached in two ways, as in `swap(&a[0], &a[1])`. A CPU would not mind, but the effect would then fail on a GPU.
import type { NameScope } from './scope.js';
import type { Accesses, Action, Block, Named, Reference, Typed } from './tree.js';

export function accessesOf(scope: NameScope, body: Block): Accesses {
  const finder = new AccessFinder(scope);
  finder.visitBlock(body);
  return { reads: finder.reads, writes: finder.writes };
}

class AccessFinder {
  readonly reads = new Set<Named>();
  readonly writes = new Set<Named>();
  readonly #scope: NameScope;
  /** The variable that each `let` of a pointer points into. */
  readonly #roots = new Map<Named, Named>();

  constructor(scope: NameScope) {
    this.#scope = scope;
  }

  visitBlock({ statements }: Block): void {
    for (const action of statements) this.#visitStatement(action);
  }

  #visitStatement(action: Action): void {
    if (action.kind === 'let' && action.value.kind === 'address') {
      this.#roots.set(action.named, this.#rootOf(action.value.reference));
    } else if ('value' in action) this.#visit(action.value);
    if (action.kind === 'assign') this.writes.add(this.#rootOf(action.target));
    if ('condition' in action) this.#visit(action.condition);
    if ('body' in action) this.visitBlock(action.body);
    if (action.kind === 'if') this.visitBlock(action.otherwise);
    if (action.kind === 'loop') {
      this.visitBlock(action.continuing);
      this.#visit(action.breakIf);
    }
    if (action.kind === 'switch') {
      this.#visit(action.selector);
      for (const { body } of action.cases) this.visitBlock(body);
    }
  }

  #visit(typed: Typed | undefined): void {
    if (typed?.kind === 'load') this.reads.add(this.#rootOf(typed.reference));
    else if (typed?.kind === 'address') this.#rootOf(typed.reference);
    else if (typed?.kind === 'call') this.#visitCall(typed);
    else if (typed) for (const operand of operandsOf(typed)) this.#visit(operand);
  }

  #visitCall({ callee, args, at }: Extract<Typed, { kind: 'call' }>): void {
    const { name, parameters, reads, writes } = callee;
    const pointers: { parameter: Named; root: Named }[] = [];
    for (const [i, arg] of args.entries()) {
      if (arg.kind === 'address') pointers.push({ parameter: parameters[i], root: this.#rootOf(arg.reference) });
      else this.#visit(arg);
    }
    for (const { parameter, root } of pointers) {
      const ways = [root, ...pointers.filter((it) => it.root === root).map((it) => it.parameter)];
      const used = ways.filter((it) => reads.has(it) || writes.has(it));
      if (used.length > 1 && used.some((it) => writes.has(it))) {
        this.#scope.fail(at, `aliased pointer argument: '${name}' changes '${root.name}', and reaches it in two ways`);
      }
      if (reads.has(parameter)) this.reads.add(root);
      if (writes.has(parameter)) this.writes.add(root);
    }
    for (const named of reads) this.reads.add(named);
    for (const named of writes) this.writes.add(named);
  }

  /** The whole variable, or the pointer parameter. The indices on the way there are visited. */
  #rootOf(reference: Reference): Named {
    if (reference.kind === 'variable') return this.#roots.get(reference.named) ?? reference.named;
    if (reference.kind === 'element') this.#visit(reference.index);
    return this.#rootOf(reference.base);
  }
}

function operandsOf(typed: Typed): readonly Typed[] {
  if (typed.kind === 'compute') return typed.operands;
  if (typed.kind === 'index') return [typed.base, typed.index];
  return typed.kind === 'logical' ? [typed.left, typed.right] : [];
}
