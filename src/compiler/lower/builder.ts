// Collects instructions. It gives an earlier one in place of its like, and moves to the set-up whatever is the same for
// all items, such as the arithmetic on parameters.
import type { CodeBlock, Program, Register, SimdInstruction } from '../instructions.js';

/** Every call is written out, so a short text may come to very many. */
const MOST_INSTRUCTIONS = 200_000;

export class TooLong extends Error {}

export class Builder {
  readonly #setup: CodeBlock = { instructions: [], loopDepth: -1, isOpen: true };
  readonly #body: CodeBlock = { instructions: [], loopDepth: 0, isOpen: true };
  readonly #shared = new Map<string, SimdInstruction>();
  #block = this.#body;
  #count = 0;

  /** The instructions so far, and the other work that `spend` was told of. */
  get size(): number {
    return this.#count;
  }

  /** An instruction whose result depends on its operands alone. */
  pure(op: string, operands: readonly SimdInstruction[], ...immediates: number[]): SimdInstruction {
    const key = `${op} ${operands.map(({ id }) => id)} ${immediates}`;
    const earlier = this.#shared.get(key);
    if (earlier?.block.isOpen) return earlier;
    const isInvariant = op !== 'first' && operands.every(({ block }) => block === this.#setup);
    const instruction = this.#add(isInvariant ? this.#setup : this.#block, op, operands, immediates);
    this.#shared.set(key, instruction);
    return instruction;
  }

  /** One that reads or changes memory, and so keeps its place. */
  ordered(op: string, operands: readonly SimdInstruction[], ...immediates: number[]): SimdInstruction {
    return this.#add(this.#block, op, operands, immediates);
  }

  read(register: Register): SimdInstruction {
    const [{ known }, block] = [register, this.#block];
    if (known?.block.isOpen && known.block.loopDepth === block.loopDepth) return known.value;
    const value = this.#add(block, 'get', [], [], { register });
    // What is known outside this loop still holds after it, unless the loop writes.
    if (!known?.block.isOpen) register.known = { value, block };
    return value;
  }

  write(register: Register, value: SimdInstruction): void {
    this.#add(this.#block, 'set', [value], [], { register });
    register.known = { value, block: this.#block };
  }

  /** What `fill` adds is skipped where no lane of the mask is on. */
  ifAny(mask: SimdInstruction, fill: () => void): void {
    this.#nest('if', [mask], this.#block.loopDepth, fill);
  }

  loop(fill: () => void): void {
    this.#nest('loop', [], this.#block.loopDepth + 1, fill);
  }

  /** Counts work that adds no instruction, such as a call that folds away, so that compiling always ends soon. */
  spend(count: number): void {
    this.#count += count;
    if (this.#count > MOST_INSTRUCTIONS) throw new TooLong();
  }

  finish(argumentCount: number): Program {
    return { argumentCount, setup: this.#setup, body: this.#body };
  }

  #nest(op: string, operands: readonly SimdInstruction[], loopDepth: number, fill: () => void): void {
    const [outer, body] = [this.#block, { instructions: [], loopDepth, isOpen: true }];
    this.#add(outer, op, operands, [], { body });
    this.#block = body;
    fill();
    body.isOpen = false;
    this.#block = outer;
  }

  #add(
    block: CodeBlock,
    op: string,
    operands: readonly SimdInstruction[],
    immediates: readonly number[],
    { register, body }: Partial<SimdInstruction> = {},
  ): SimdInstruction {
    const instruction = { id: this.#count, op, operands, immediates, block, register, body };
    this.spend(1);
    block.instructions.push(instruction);
    return instruction;
  }
}
