// Finds which instructions are needed, and gives each result a local, which a later one may have once it is dead.
import { type CodeBlock, isEffect, type Program, type Register, type SimdInstruction } from '../instructions.js';

export interface Allocation {
  readonly live: ReadonlySet<SimdInstruction>;
  /** Numbered from 0. */
  readonly locals: ReadonlyMap<SimdInstruction | Register, number>;
  readonly localCount: number;
}

export function instructionsIn(block: CodeBlock, found: SimdInstruction[] = []): SimdInstruction[] {
  for (const instruction of block.instructions) {
    found.push(instruction);
    if (instruction.body) instructionsIn(instruction.body, found);
  }
  return found;
}

/** A write to a register is needed only if a read of it is. */
function liveIn(all: readonly SimdInstruction[]): Set<SimdInstruction> {
  const writes = new Map<Register, SimdInstruction[]>();
  for (const it of all) {
    if (it.op === 'set' && it.register) writes.get(it.register)?.push(it) ?? writes.set(it.register, [it]);
  }
  const live = new Set(all.filter((it) => isEffect(it) && it.op !== 'set'));
  for (const { operands, register } of live) {
    for (const operand of operands) live.add(operand);
    if (!register) continue;
    for (const write of writes.get(register) ?? []) live.add(write);
    writes.delete(register);
  }
  return live;
}

/** The `id` after which each result is dead. One that a loop reads from outside lasts until that loop's end. */
function lastUses({ setup, body }: Program, live: ReadonlySet<SimdInstruction>): Map<SimdInstruction, number> {
  const ends = new Map<SimdInstruction, number>();
  const visit = (block: CodeBlock, loopEnds: readonly number[]): void => {
    for (const instruction of block.instructions) {
      if (!live.has(instruction)) continue;
      for (const operand of instruction.operands) {
        const end = operand.block === setup ? Infinity : (loopEnds[operand.block.loopDepth] ?? instruction.id);
        ends.set(operand, Math.max(end, ends.get(operand) ?? 0));
      }
      const inner = instruction.body;
      if (inner) visit(inner, instruction.op === 'loop' ? [...loopEnds, lastIdIn(instruction) + 0.5] : loopEnds);
    }
  };
  visit(body, []);
  return ends;
}

function lastIdIn(instruction: SimdInstruction): number {
  const last = instruction.body?.instructions.at(-1);
  return last ? lastIdIn(last) : instruction.id;
}

export function allocate(program: Program): Allocation {
  const all = instructionsIn(program.body, instructionsIn(program.setup));
  const live = liveIn(all);
  const dying = [...lastUses(program, live)].sort(([, a], [, b]) => b - a);
  const locals = new Map<SimdInstruction | Register, number>();
  const free: number[] = [];
  let localCount = 0;
  for (const instruction of all) {
    if (!live.has(instruction)) continue;
    const { id, block, register } = instruction;
    while (block !== program.setup && dying.length > 0 && dying[dying.length - 1][1] <= id) {
      free.push(locals.get((dying.pop() as [SimdInstruction, number])[0]) as number);
    }
    if (register && !locals.has(register)) locals.set(register, localCount++);
    if (!isEffect(instruction)) locals.set(instruction, free.pop() ?? localCount++);
  }
  return { live, locals, localCount };
}
