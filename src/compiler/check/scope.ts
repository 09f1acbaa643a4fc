// The names that can be seen at one place in the text, and the way to report a mistake there.
import type { Type } from '../types.js';
import type { Reference, Routine, Typed } from './tree.js';

export type Meaning =
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'function'; readonly routine: Routine }
  | { readonly kind: 'value'; readonly value: Typed | Reference };

/** What lies outside every function. */
export interface ModuleScope {
  find(name: string, at: number): Meaning | undefined;
  fail(at: number, message: string): never;
}

/** A GPU refuses these as names, so an effect that is written without one must not get away with them. */
const RESERVED = new Set(
  `alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
  loop override requires return struct switch true var while _ NULL Self abstract active alignas alignof as asm
  asm_fragment async attribute auto await become cast catch class co_await co_return co_yield coherent column_major
  common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete demote
  demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend
  from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp macro
  macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation
  non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
  precise precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require
  resource restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target
  template this thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use
  using varying virtual volatile wgsl where with writeonly yield`.split(/\s+/),
);

export class NameScope implements ModuleScope {
  /** False past a constant that decides `&&` or `||`, where types must be right, but values need not. */
  readonly isEvaluated: boolean;
  readonly #outer: ModuleScope;
  readonly #meanings = new Map<string, Meaning>();

  constructor(outer: ModuleScope, { isEvaluated = true } = {}) {
    this.isEvaluated = isEvaluated;
    this.#outer = outer;
  }

  find(name: string, at: number): Meaning | undefined {
    return this.#meanings.get(name) ?? this.#outer.find(name, at);
  }

  fail(at: number, message: string): never {
    return this.#outer.fail(at, message);
  }

  declare(name: string, at: number, value: Typed | Reference): void {
    this.checkName(name, at);
    if (this.#meanings.has(name)) this.fail(at, `redeclaration of '${name}'`);
    this.#meanings.set(name, { kind: 'value', value });
  }

  checkName(name: string, at: number): void {
    if (RESERVED.has(name) || name.startsWith('__')) this.fail(at, `'${name}' is reserved, and cannot be a name`);
  }
}
