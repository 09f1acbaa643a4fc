// Writes a program as WebAssembly. The engine's own compiler then does the scheduling, and allocates the registers.
import {
  COUNT_ARGUMENT,
  type CodeBlock,
  isEffect,
  type Program,
  type Register,
  type SimdInstruction,
} from '../instructions.js';
import { Assembler, EMPTY, I32, I64, V128 } from './encoding.js';
import { type Allocation, allocate, instructionsIn } from './liveness.js';

/** Running this many instructions for nothing costs less than a branch that is hard to foresee. */
const NOT_WORTH_SKIPPING = 24;
const LANES = [0, 1, 2, 3];
/** Promises no alignment. */
const ALIGN = 0;

export function emit(program: Program): Uint8Array<ArrayBuffer> {
  return new Emitter(program).emit();
}

class Emitter {
  readonly #code = new Assembler();
  readonly #program: Program;
  readonly #allocation: Allocation;
  // The locals that follow the arguments.
  readonly #first: number;
  readonly #fuel: number;
  readonly #vectors: number;

  constructor(program: Program) {
    this.#program = program;
    this.#allocation = allocate(program);
    [this.#first, this.#fuel, this.#vectors] = [0, 1, 2].map((i) => program.argumentCount + i);
  }

  emit(): Uint8Array<ArrayBuffer> {
    const [code, { argumentCount, setup, body }] = [this.#code, this.#program];
    code.op('global.get', 0).op('local.set', this.#fuel);
    this.#block(setup);
    code.op('loop', EMPTY);
    this.#block(body);
    code.op('local.get', this.#first).op('i32.const', 4).op('i32.add').op('local.tee', this.#first);
    code.op('local.get', COUNT_ARGUMENT).op('i32.lt_s').op('br_if', 0).op('end');
    code.op('local.get', this.#fuel).op('global.set', 0);
    return code.finish(argumentCount, [
      [1, I32],
      [1, I64],
      [this.#allocation.localCount, V128],
    ]);
  }

  #block({ instructions }: CodeBlock): void {
    for (const instruction of instructions) {
      if (!this.#allocation.live.has(instruction)) continue;
      this.#instruction(instruction);
      if (!isEffect(instruction)) this.#code.op('local.set', this.#localOf(instruction));
    }
  }

  #localOf(it: SimdInstruction | Register): number {
    return this.#vectors + (this.#allocation.locals.get(it) as number);
  }

  #push(it: SimdInstruction | Register): Assembler {
    return this.#code.op('local.get', this.#localOf(it));
  }

  #pushLane(vector: SimdInstruction, lane: number): Assembler {
    // The engine divides by a constant far sooner, if it can see that it is one.
    if (vector.op === 'constant') return this.#code.op('i32.const', vector.immediates[lane]);
    return this.#push(vector).op('i32x4.extract_lane', lane);
  }

  #pushAddress({ op, immediates: [argument] }: SimdInstruction): Assembler {
    const code = this.#code.op('local.get', argument);
    if (op.endsWith(' item')) code.op('local.get', this.#first).op('i32.const', 2).op('i32.shl').op('i32.add');
    return code;
  }

  #instruction(instruction: SimdInstruction): unknown {
    const { op, operands, immediates } = instruction;
    const [code, [operand], offset] = [this.#code, operands, immediates[1]];
    switch (op) {
      case 'constant':
        return code.op('v128.const', ...immediates);
      case 'argument':
      case 'first':
        return code.op('local.get', immediates[0] ?? this.#first).op('i32x4.splat');
      case 'broadcast':
        return this.#pushAddress(instruction).op('v128.load32_splat', ALIGN, offset);
      case 'load':
      case 'load item':
        return this.#pushAddress(instruction).op('v128.load', ALIGN, offset);
      case 'store':
      case 'store item':
        this.#pushAddress(instruction);
        return this.#push(operand).op('v128.store', ALIGN, offset);
      case 'fetch':
      case 'gather':
        return this.#gather(operand, immediates[0]);
      case 'fetch row':
        return this.#pushLane(operand, 0).op('v128.load', ALIGN, immediates[0]);
      case 'scatter':
        return this.#scatter(operand, operands[1], immediates[0]);
      case 'clear':
        this.#pushAddress(instruction).op('i32.const', offset).op('i32.add');
        return code.op('i32.const', 0).op('i32.const', immediates[2]).op('memory.fill');
      case 'get':
        return this.#push(instruction.register as Register);
      case 'set':
        return this.#push(operand).op('local.set', this.#localOf(instruction.register as Register));
      case 'if':
        return this.#if(operand, instruction.body as CodeBlock);
      case 'loop':
        return this.#loop(instruction.body as CodeBlock);
      case 'exit':
        return this.#push(operand).op('v128.any_true').op('i32.eqz').op('br_if', 1);
      default:
        if (op.startsWith('i32.')) return this.#laneByLane(instruction);
        for (const it of operands) this.#push(it);
        for (const bits of immediates) code.op('i32.const', bits);
        return code.op(op);
    }
  }

  #laneByLane({ op, operands }: SimdInstruction): void {
    for (const lane of LANES) {
      for (const operand of operands) this.#pushLane(operand, lane);
      this.#code.op(op);
      if (lane === 0) this.#code.op('i32x4.splat');
      else this.#code.op('i32x4.replace_lane', lane);
    }
  }

  /** Each load takes its address from under the vector so far, so the addresses go on the stack first, backwards. */
  #gather(addresses: SimdInstruction, offset: number): void {
    for (const lane of LANES.toReversed()) this.#pushLane(addresses, lane);
    this.#code.op('v128.load32_zero', ALIGN, offset);
    for (const lane of LANES.slice(1)) this.#code.op('v128.load32_lane', ALIGN, offset, lane);
  }

  #scatter(addresses: SimdInstruction, values: SimdInstruction, offset: number): void {
    for (const lane of LANES) {
      this.#pushLane(addresses, lane);
      this.#push(values).op('v128.store32_lane', ALIGN, offset, lane);
    }
  }

  #liveIn(block: CodeBlock): SimdInstruction[] {
    return instructionsIn(block).filter((it) => this.#allocation.live.has(it));
  }

  #if(mask: SimdInstruction, body: CodeBlock): void {
    const inside = this.#liveIn(body);
    const isSkipped = inside.length > NOT_WORTH_SKIPPING || inside.some(({ op }) => op === 'loop' || op === 'clear');
    if (isSkipped) this.#push(mask).op('v128.any_true').op('if', EMPTY);
    this.#block(body);
    if (isSkipped) this.#code.op('end');
  }

  /** Each round burns fuel for its instructions. Where that runs out, the function traps, and leaves it below zero. */
  #loop(body: CodeBlock): void {
    const cost = this.#liveIn(body).reduce(
      (total, { op, immediates }) => total + (op === 'clear' ? immediates[2] / 16 : 1),
      1,
    );
    const code = this.#code.op('block', EMPTY).op('loop', EMPTY);
    code.op('local.get', this.#fuel).op('i64.const', cost).op('i64.sub').op('local.tee', this.#fuel);
    code
      .op('i64.const', 0)
      .op('i64.lt_s')
      .op('if', EMPTY)
      .op('i64.const', -1)
      .op('global.set', 0)
      .op('unreachable')
      .op('end');
    this.#block(body);
    code.op('br', 0).op('end').op('end');
  }
}
