// Where variables live. Every index is clamped as it is applied, so no access can leave the variable that it began in.
import type { Scalars } from '../builtins/overloads.js';
import { Register } from '../instructions.js';
import { Constant, type Scalar } from '../scalar.js';
import { isList, type ListType, type ScalarName, scalarsOf, type Type } from '../types.js';
import type { Builder } from './builder.js';
import { instructionOf, isConstantly, scalarFrom } from './lanes.js';

export const TRUE = new Constant('bool', true);
export const FALSE = new Constant('bool', false);

/** A further offset that differs from lane to lane. It is a multiple of `step`, and at most `reach`. */
interface Index {
  readonly offset: Scalar;
  readonly step: number;
  readonly reach: number;
}

/** Offsets count scalars. */
export interface Storage {
  load(type: ScalarName, offset: number, index?: Index): Scalar;
  /** Only the lanes of `mask` change. */
  store?(value: Scalar, mask: Scalar, offset: number, index?: Index): void;
}

/** A variable, or a part of one. */
export interface Place {
  readonly storage: Storage;
  readonly offset: number;
  readonly index?: Index;
  /** The block that declared it, if every lane that is masked off there is finished with it. */
  readonly owner?: object;
}

export function loadFrom({ storage, offset, index }: Place, type: Type): Scalars {
  return scalarsOf(type).map((scalar, i) => storage.load(scalar, offset + i, index));
}

export function storeTo({ storage, offset, index }: Place, value: Scalars, mask: Scalar = TRUE): void {
  for (const [i, scalar] of value.entries()) storage.store?.(scalar, mask, offset + i, index);
}

/** An index past either end gives the last item, as Dawn's does. WGSL allows any. */
export function elementOf(place: Place, { item, count }: ListType, given: Scalar): Place {
  const offset = given
    .as('u32')
    .min(count - 1)
    .mul(item.size);
  if (offset instanceof Constant) return { ...place, offset: place.offset + Number(offset.value) };
  const reach = (count - 1) * item.size;
  const outer = place.index;
  const index = outer
    ? { offset: outer.offset.add(offset), step: 1, reach: outer.reach + reach }
    : { offset, step: item.size, reach };
  return { ...place, index };
}

/** Choosing among a few registers is quicker than going through memory. */
export function suitsRegisters(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every((member) => suitsRegisters(member.type));
  return !isList(type) || type.kind !== 'array' || type.size <= 4;
}

export class Registers implements Storage {
  readonly #builder: Builder;
  readonly #registers: Register[] = [];

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  load(type: ScalarName, offset: number, index?: Index): Scalar {
    let value = scalarFrom(this.#builder, type, this.#builder.read(this.#at(offset)));
    for (const other of index ? choicesOf(index).slice(1) : []) {
      value = (index as Index).offset.eq(other).pick(this.load(type, offset + other), value);
    }
    return value;
  }

  store(value: Scalar, mask: Scalar, offset: number, index?: Index): void {
    if (index) {
      for (const choice of choicesOf(index)) this.store(value, mask.and(index.offset.eq(choice)), offset + choice);
      return;
    }
    const merged = isConstantly(mask, 1) ? value : mask.pick(value, this.load(value.type, offset));
    this.#builder.write(this.#at(offset), instructionOf(this.#builder, merged));
  }

  #at(offset: number): Register {
    this.#registers[offset] ??= new Register();
    return this.#registers[offset];
  }
}

function choicesOf({ step, reach }: Index): number[] {
  return Array.from({ length: reach / step + 1 }, (_, i) => i * step);
}

/** The memory that one of the function's arguments points to. */
abstract class Memory {
  protected readonly builder: Builder;
  protected readonly argument: number;

  constructor(builder: Builder, argument: number) {
    this.builder = builder;
    this.argument = argument;
  }

  protected get start(): Scalar {
    return scalarFrom(this.builder, 'u32', this.builder.pure('argument', [], this.argument));
  }
}

/** A word for each scalar, which all lanes share and none changes: parameters and tables. */
export class SharedMemory extends Memory implements Storage {
  load(type: ScalarName, offset: number, index?: Index): Scalar {
    const { builder } = this;
    const addresses = index && instructionOf(builder, index.offset.mul(4).add(this.start));
    const word = addresses
      ? builder.pure('fetch', [addresses], 4 * offset)
      : builder.pure('broadcast', [], this.argument, 4 * offset);
    return type === 'bool' ? scalarFrom(builder, 'u32', word).ne(0) : scalarFrom(builder, type, word);
  }
}

/** A vector for each scalar, so that each lane has a column of words to itself. */
export class LaneMemory extends Memory implements Storage {
  load(type: ScalarName, offset: number, index?: Index): Scalar {
    const { builder } = this;
    const vector = index
      ? builder.ordered('gather', [instructionOf(builder, this.#addressesOf(index))], 16 * offset)
      : builder.ordered('load', [], this.argument, 16 * offset);
    return scalarFrom(builder, type, vector);
  }

  store(value: Scalar, mask: Scalar, offset: number, index?: Index): void {
    const { builder } = this;
    const merged = instructionOf(
      builder,
      isConstantly(mask, 1) ? value : mask.pick(value, this.load(value.type, offset, index)),
    );
    if (index) builder.ordered('scatter', [instructionOf(builder, this.#addressesOf(index)), merged], 16 * offset);
    else builder.ordered('store', [merged], this.argument, 16 * offset);
  }

  clear(offset: number, count: number): void {
    this.builder.ordered('clear', [], this.argument, 16 * offset, 16 * count);
  }

  #addressesOf({ offset }: Index): Scalar {
    const columns = scalarFrom(this.builder, 'u32', this.builder.pure('constant', [], 0, 4, 8, 12));
    return offset.mul(16).add(this.start.add(columns));
  }
}
