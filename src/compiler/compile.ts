// Compiles WGSL to WebAssembly SIMD, for the CPU backend. It is loaded only when there is something to compile.
//
//   text ── wgsl/ ──► syntax ── check/ ──► typed tree ── lower/ ──► instructions on four lanes ── emit/ ──► a module
//
// The module has one function, which works through a row of items in a thread's memory: a span's pixels, or a chunk of
// an array. Parameters are data that it reads, so new values compile nothing.

import { SPAN_PIXELS } from '../core/abi.js';
import { KilnError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { LruCache } from '../core/lru-cache.js';
import { parseSource } from '../wgsl/declarations.js';
import type { UniformValue } from '../wgsl/uniforms.js';
import { applyEdits, type UserModule } from '../wgsl/user-source.js';
import type { Scalars } from './builtins/overloads.js';
import { checkModule } from './check/module.js';
import type { CheckedModule, Routine } from './check/tree.js';
import { emit } from './emit/emit.js';
import { TooLong } from './lower/builder.js';
import { ARGUMENTS, FunctionFrame } from './lower/frame.js';
import { type HostFunction, Lowering } from './lower/lowering.js';
import { loadFrom } from './lower/storage.js';
import { scalarsOf, type Type } from './types.js';

export interface CompiledFunction {
  /** No two have the same. */
  readonly id: number;
  readonly module: WebAssembly.Module;
  readonly scratchBytes: number;
  /** What the function's `data` must point to. */
  dataFor(values: Readonly<Record<string, UniformValue>>): Int32Array;
}

/** Users' code makes a new one with every edit. */
const compiled = new LruCache<string, Promise<CompiledFunction>>(64);

export function check(module: UserModule): CheckedModule {
  const text = applyEdits(module.text, module.edits);
  return checkModule({ ...parseSource({ name: module.name, text }), origin: module });
}

/**
 * `lower` fills the frame, and may use `more` arguments after the usual ones. It is not called if `key`, which must
 * stand for all that it does, was compiled lately. `name` is for messages.
 */
export function compile(
  name: string,
  key: string,
  more: number,
  lower: (frame: FunctionFrame) => void,
): Promise<CompiledFunction> {
  return compiled.getOrCreate(`${name}\n${key}`, async () => {
    const frame = new FunctionFrame();
    try {
      lower(frame);
      const module = await WebAssembly.compile(emit(frame.builder.finish(ARGUMENTS.more + more)));
      const [tables, { inputs, scratchSize }] = [Int32Array.from(frame.data), frame];
      const dataFor: CompiledFunction['dataFor'] = (values) => packInputs(tables.slice(), inputs, values);
      return { id: newId(), module, scratchBytes: 16 * scratchSize, dataFor };
    } catch (error) {
      // A `RangeError` is the call stack's, on text that is nested thousands deep.
      if (!(error instanceof TooLong || error instanceof RangeError)) throw error;
      throw new KilnError('too-large', `${name} is too large for the CPU backend, once each call in it is written out`);
    }
  });
}

function packInputs(
  words: Int32Array,
  inputs: FunctionFrame['inputs'],
  values: Readonly<Record<string, UniformValue>>,
): Int32Array {
  const floats = new Float32Array(words.buffer);
  for (const { name, type, offset } of inputs) {
    const numbers = numbersIn(type, values[name]);
    for (const [i, scalar] of scalarsOf(type).entries()) (scalar === 'f32' ? floats : words)[offset + i] = numbers[i];
  }
  return words;
}

function numbersIn(type: Type, value: UniformValue): number[] {
  if (type.kind !== 'struct')
    return typeof value === 'object' ? Array.from(value as ArrayLike<number>) : [Number(value)];
  return type.members.flatMap((member) => numbersIn(member.type, (value as Record<string, UniformValue>)[member.name]));
}

/** A function from a pixel's colour and position, or from its position alone, to its new colour. */
export interface StepSource {
  readonly module: CheckedModule;
  readonly entry: string;
  /** The private variables that start with a value from the host, as every uniform and buffer does. */
  readonly inputs?: readonly string[];
  /** Bodies for functions that the text has only stand-ins for. */
  host?(position: Scalars): ReadonlyMap<string, HostFunction>;
}

/** Takes a span through the function. */
export function lowerStep(frame: FunctionFrame, { module, entry, inputs = [], host }: StepSource): void {
  const position = [frame.argument(ARGUMENTS.start).add(frame.item), frame.argument(ARGUMENTS.row)];
  const lowering = new Lowering(frame, host?.(position));
  const routine = module.routines.get(entry) as Routine;
  for (const { named, space, value } of module.globals) {
    const { name, type } = named;
    if (space === 'private') {
      const start = inputs.includes(name) ? loadFrom(frame.input(name, type), type) : value;
      lowering.bind(named, frame.variable(type, start, routine.writes.has(named)));
    } else lowering.bind(named, frame.input(name, type));
  }
  const planes = [0, 1, 2, 3].map((channel) => 4 * SPAN_PIXELS * channel);
  const color = planes.map((plane) => frame.loadItem('f32', ARGUMENTS.items, plane));
  const result = lowering.call(routine, [color, position].slice(-routine.parameters.length));
  for (const [i, plane] of planes.entries()) frame.storeItem(result[i], plane);
}
