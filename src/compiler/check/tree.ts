// What the checker gives: a tree in which every name is resolved, every type is known, and every constant is worked out.
import type { Evaluation } from '../builtins/overloads.js';
import type { Constant } from '../scalar.js';
import type { Type } from '../types.js';

/** What a name was declared as. Its identity is all that matters, since names may hide each other. */
export interface Named {
  readonly name: string;
  readonly type: Type;
}

/** A variable, or a part of one. `space` is its address space. */
export type Reference = { readonly type: Type; readonly space: string } /** Also where a named pointer points. */ & (
  | { readonly kind: 'variable'; readonly named: Named }
  /** `offset` counts scalars. */
  | { readonly kind: 'part'; readonly base: Reference; readonly offset: number }
  | { readonly kind: 'element'; readonly base: Reference; readonly index: Typed }
);

export type Typed = { readonly type: Type } & (
  | { readonly kind: 'constant'; readonly value: readonly Constant[] }
  | { readonly kind: 'named'; readonly named: Named }
  | { readonly kind: 'load' | 'address'; readonly reference: Reference }
  /** An operator, a built-in function, a constructor, a conversion or a swizzle. */
  | { readonly kind: 'compute'; readonly operands: readonly Typed[]; readonly compute: Evaluation }
  | { readonly kind: 'index'; readonly base: Typed; readonly index: Typed }
  | { readonly kind: 'logical'; readonly operator: string; readonly left: Typed; readonly right: Typed }
  | { readonly kind: 'call'; readonly at: number; readonly callee: Routine; readonly args: readonly Typed[] }
);

/** The ways in which a statement may end, as bits. */
export const [NEXT, BREAK, CONTINUE, RETURN] = [1, 2, 4, 8];

export interface Block {
  /** Those that can be reached. */
  readonly statements: readonly Action[];
  readonly exits: number;
}

export interface Case {
  readonly values: readonly Constant[];
  readonly isDefault: boolean;
  readonly body: Block;
}

export interface Loop {
  readonly kind: 'loop';
  /** That of a `for` or a `while`. */
  readonly condition?: Typed;
  readonly body: Block;
  readonly continuing: Block;
  readonly breakIf?: Typed;
  /** The variable of a `for` whose condition and update call no function. The block round the loop declares only that. */
  readonly counter?: Named;
}

export type Action = { readonly exits: number } & (
  | { readonly kind: 'var'; readonly named: Named; readonly value?: Typed }
  | { readonly kind: 'let'; readonly named: Named; readonly value: Typed }
  /** With `components`, the target is a vector, of which only those change. */
  | {
      readonly kind: 'assign';
      readonly target: Reference;
      readonly value: Typed;
      readonly components?: readonly number[];
    }
  | { readonly kind: 'evaluate'; readonly value: Typed }
  | { readonly kind: 'block'; readonly body: Block }
  | { readonly kind: 'if'; readonly condition: Typed; readonly body: Block; readonly otherwise: Block }
  | { readonly kind: 'switch'; readonly selector: Typed; readonly cases: readonly Case[] }
  | Loop
  | { readonly kind: 'return'; readonly value?: Typed }
  | { readonly kind: 'break' | 'continue' }
);

/** Whole variables and pointer parameters, with those of the functions that are called. */
export interface Accesses {
  readonly reads: ReadonlySet<Named>;
  readonly writes: ReadonlySet<Named>;
}

/** A function that the text declares. */
export interface Routine extends Accesses {
  readonly name: string;
  readonly parameters: readonly Named[];
  readonly result?: Type;
  readonly mustUse: boolean;
  readonly body: Block;
}

export interface Global {
  readonly named: Named;
  readonly space: string;
  readonly value?: readonly Constant[];
}

export interface CheckedModule {
  readonly globals: readonly Global[];
  readonly routines: ReadonlyMap<string, Routine>;
}
