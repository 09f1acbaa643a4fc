// What lowering hands to the emitter: instructions on vectors of four lanes, in nested blocks. Each gives at most one
// vector, and is itself the name of it. Only registers and memory change, so the rest can be shared and moved.

/** A vector that is written more than once. */
export class Register {
  /** What it is known to hold, for as long as `block` is open and no loop has started inside it. */
  known: { readonly value: SimdInstruction; readonly block: CodeBlock } | undefined;
}

/**
 * Beside these, an `op` is the name of a WebAssembly instruction. One on `i32`, which has no SIMD form, is done lane by
 * lane. An address is one of the function's arguments and an offset.
 *
 * | op | immediates | does |
 * | --- | --- | --- |
 * | `constant` | four words | |
 * | `argument` | its number | gives it in every lane |
 * | `first` | | gives the index of the first of these four items in every lane |
 * | `broadcast` | an address | gives the word there in every lane |
 * | `load`, `store` | an address | moves a vector |
 * | `load item`, `store item` | an address | the same, in a row with a word for each item |
 * | `fetch`, `gather`, `scatter` | an offset | moves each lane at its own address; what `fetch` reads never changes |
 * | `fetch row` | an offset | a `fetch` of words that lie side by side |
 * | `clear` | an address and a length | zeroes memory |
 * | `get`, `set` | | reads or writes `register` |
 * | `if` | | runs `body` unless its mask is empty, in which case running it must change nothing |
 * | `loop` | | repeats `body` |
 * | `exit` | | leaves the innermost loop if its mask is empty |
 */
export interface SimdInstruction {
  readonly id: number;
  readonly op: string;
  readonly operands: readonly SimdInstruction[];
  readonly immediates: readonly number[];
  readonly block: CodeBlock;
  readonly register?: Register;
  readonly body?: CodeBlock;
}

export interface CodeBlock {
  readonly instructions: SimdInstruction[];
  readonly loopDepth: number;
  isOpen: boolean;
}

/** A function that runs `setup` once, and `body` for each four of its items. */
export interface Program {
  readonly argumentCount: number;
  readonly setup: CodeBlock;
  readonly body: CodeBlock;
}

/** The argument that says how many items there are. */
export const COUNT_ARGUMENT = 2;

/** Those that give nothing, and are there for what they do. */
export function isEffect({ op }: SimdInstruction): boolean {
  return /^(store|store item|scatter|clear|set|if|loop|exit)$/.test(op);
}
