// The memory of one compiled function: its data, which is parameters and then tables of constants, and its scratch.
import type { Scalars } from '../builtins/overloads.js';
import { zerosOf } from '../check/constants.js';
import { COUNT_ARGUMENT } from '../instructions.js';
import { Constant, type Scalar } from '../scalar.js';
import type { ScalarName, Type } from '../types.js';
import { Builder, TooLong } from './builder.js';
import { instructionOf, scalarFrom } from './lanes.js';
import { LaneMemory, type Place, Registers, SharedMemory, storeTo, suitsRegisters } from './storage.js';

/** Every compiled function takes these arguments first. On a span, `start` is x and `items` the span. */
export const ARGUMENTS = { start: 0, row: 1, count: COUNT_ARGUMENT, items: 3, data: 4, scratch: 5, more: 6 };

const MOST_SCRATCH = 2 ** 20;

export class FunctionFrame {
  readonly builder = new Builder();
  /** The words of the data, with zeros where the inputs go. */
  readonly data: number[] = [];
  readonly inputs: { readonly name: string; readonly type: Type; readonly offset: number }[] = [];
  /** The most scalars that are in scratch memory at once. */
  scratchSize = 0;
  readonly #shared = new SharedMemory(this.builder, ARGUMENTS.data);
  readonly #scratch = new LaneMemory(this.builder, ARGUMENTS.scratch);
  readonly #tables = new Map<Scalars, Place>();
  #top = 0;

  argument(index: number, type: ScalarName = 'i32'): Scalar {
    return scalarFrom(this.builder, type, this.builder.pure('argument', [], index));
  }

  /** Each lane's place among the items, from 0. */
  get item(): Scalar {
    const { builder } = this;
    const [first, lanes] = [builder.pure('first', []), builder.pure('constant', [], 0, 1, 2, 3)];
    return scalarFrom(builder, 'i32', first).add(scalarFrom(builder, 'i32', lanes));
  }

  /** From the row that an argument points to. `offset` is in bytes. */
  loadItem(type: ScalarName, argument: number, offset = 0): Scalar {
    return scalarFrom(this.builder, type, this.builder.ordered('load item', [], argument, offset));
  }

  storeItem(value: Scalar, offset = 0): void {
    this.builder.ordered('store item', [instructionOf(this.builder, value)], ARGUMENTS.items, offset);
  }

  /** A value that the host gives under this name. */
  input(name: string, type: Type): Place {
    const place = this.#reserve(type.size);
    this.inputs.push({ name, type, offset: place.offset });
    return place;
  }

  /** A new variable, by default of zeros. */
  allocate(type: Type, value?: Scalars): Place {
    const inRegisters = suitsRegisters(type);
    const place = inRegisters ? { storage: new Registers(this.builder), offset: 0 } : this.#push(type.size);
    if (value || inRegisters) storeTo(place, value ?? zerosOf(type));
    else this.#scratch.clear(place.offset, type.size);
    return place;
  }

  /** An array of constants that is never written is a table, and need not be filled again for every item. */
  variable(type: Type, value: Scalars | undefined, isWritten: boolean): Place {
    return value && !isWritten && !suitsRegisters(type) ? this.indexable(type, value) : this.allocate(type, value);
  }

  /** Puts a value where each lane can pick its own part of it. */
  indexable(type: Type, value: Scalars): Place {
    if (!value.every((it) => it instanceof Constant)) return this.allocate(type, value);
    const place = this.#tables.get(value) ?? this.#reserve(value.length);
    this.#tables.set(value, place);
    for (const [i, it] of value.entries()) this.data[place.offset + i] = Number(it.as('i32').value);
    return place;
  }

  /** What `fill` allocates in scratch memory is free again afterwards. */
  scoped(fill: () => void): void {
    const top = this.#top;
    fill();
    this.#top = top;
  }

  #reserve(size: number): Place {
    for (let i = 0; i < size; i++) this.data.push(0);
    return { storage: this.#shared, offset: this.data.length - size };
  }

  #push(size: number): Place {
    this.#top += size;
    this.scratchSize = Math.max(this.scratchSize, this.#top);
    if (this.#top > MOST_SCRATCH) throw new TooLong();
    return { storage: this.#scratch, offset: this.#top - size };
  }
}
