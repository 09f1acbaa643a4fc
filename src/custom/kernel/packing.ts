// How plain JavaScript values go into a buffer, and come out.
import { isPlainObject, KilnError, show } from '../../core/errors.js';
import { allocateBytes, viewAs } from '../../core/memory.js';
import { integer, invalidParameter, parseOptions } from '../../core/parameters.js';
import { typedArrayName } from '../../core/pixels.js';
import { suggest } from '../../core/suggest.js';
import type { ElementType } from '../../kernel-kit/array/array.js';
import {
  byteLengthOf,
  type Layout,
  type ListLayout,
  numbersIn,
  openArrayOf,
  type StructLayout,
} from '../../wgsl/layout.js';
import { SCALARS, type Scalar } from '../scalars.js';

/** A value's bytes, and the length of its open array, which is 0 where it has none. */
export interface Packed {
  readonly bytes: Uint8Array;
  readonly length: number;
}

/** Errors say where in the binding `name` of the kernel `owner` the value goes wrong. */
export function pack(owner: string, name: string, layout: Layout, value: unknown): Packed {
  const length = openLengthOf(`${owner}: ${name}`, layout, value);
  const bytes = allocateBytes(byteLengthOf(layout, length));
  new Packer(owner, name, bytes).write(layout, 0, value);
  return { bytes, length };
}

/** Reads the `{ length }` that stands for a list of zeros. */
export function lengthOfZeros(place: string, { count }: ListLayout, value: unknown): number {
  return parseOptions(place, { length: integer(count ?? 0, count ?? 2 ** 32 - 1) }, value).length;
}

/** It is 0 for a value of the wrong kind, which the packer then refuses. */
function openLengthOf(place: string, layout: Layout, value: unknown): number {
  const open = openArrayOf(layout);
  if (!open) return 0;
  const list = open.member ? (value as Record<string, unknown> | undefined)?.[open.member] : value;
  if (isZeros(list)) return lengthOfZeros(open.member ? `${place}.${open.member}` : place, open.list, list);
  return isList(list) ? Math.ceil(list.length / (numbersPerItem(open.list, list) ?? 1)) : 0;
}

export function unpack(layout: Layout, { bytes, length }: Packed): unknown {
  const words = wordsOf(bytes);
  const read = (part: Layout, offset: number): unknown => {
    if (part.kind === 'scalar') return words[part.type][offset / 4];
    if (part.kind === 'list') {
      const items = new Array(part.count ?? length);
      for (let i = 0; i < items.length; i++) items[i] = read(part.item, offset + i * part.stride);
      return items;
    }
    const object: Record<string, unknown> = {};
    for (const member of part.members) object[member.name] = read(member.layout, offset + member.offset);
    return object;
  };
  return read(layout, 0);
}

type Words = Readonly<Record<ElementType, Uint32Array | Int32Array | Float32Array>>;

function wordsOf(bytes: Uint8Array): Words {
  return { u32: viewAs(Uint32Array, bytes), i32: viewAs(Int32Array, bytes), f32: viewAs(Float32Array, bytes) };
}

function isZeros(value: unknown): boolean {
  return isPlainObject(value) && 'length' in value;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || typedArrayName(value) !== undefined;
}

/** Where a list of vectors or matrices is given as one run of numbers: how many make an item. */
function numbersPerItem({ item }: ListLayout, value: ArrayLike<unknown>): number | undefined {
  return item.kind === 'list' && typeof value[0] === 'number' ? numbersIn(item)?.count : undefined;
}

class Packer {
  readonly #owner: string;
  readonly #words: Words;
  readonly #path: (string | number)[];

  constructor(owner: string, name: string, bytes: Uint8Array) {
    this.#owner = owner;
    this.#path = [name];
    this.#words = wordsOf(bytes);
  }

  write(layout: Layout, offset: number, value: unknown): void {
    if (layout.kind === 'list') this.#writeList(layout, offset, value);
    else if (layout.kind === 'struct') this.#writeStruct(layout, offset, value);
    else {
      const scalar = SCALARS[layout.type] as Scalar;
      if (!scalar.holds(value)) throw this.#invalid(`${scalar.expected} (${layout.name})`, value);
      this.#words[layout.type][offset / 4] = value;
    }
  }

  #writeList(layout: ListLayout, offset: number, value: unknown): void {
    const { name, item, stride } = layout;
    if (isZeros(value)) return void lengthOfZeros(`${this.#owner}: ${this.#place()}`, layout, value);
    if (!isList(value)) throw this.#invalid(`a list (${name})`, value);
    const numbers = numbersIn(item);
    const perItem = numbersPerItem(layout, value) ?? 1;
    const count = layout.count ?? Math.floor(value.length / perItem);
    if (value.length !== count * perItem) {
      const expected = `${layout.count ? count * perItem : `a multiple of ${perItem}`} (${name})`;
      throw invalidParameter(this.#owner, `the length of ${this.#place()}`, expected, value.length);
    }
    if (numbers && ArrayBuffer.isView(value)) {
      const wanted = typedArrayName(this.#words[numbers.type]);
      if (typedArrayName(value) !== wanted) throw this.#invalid(`a plain list or a ${wanted} (${name})`, value);
      if (stride === 4 * perItem && count > 0) {
        this.#words[numbers.type].set(value as ArrayLike<number>, offset / 4);
        return;
      }
    }
    for (let i = 0; i < count; i++) {
      const part = perItem === 1 ? value[i] : (value as unknown[]).slice(i * perItem, (i + 1) * perItem);
      this.#writePart(i, item, offset + i * stride, part);
    }
  }

  #writeStruct({ name, members }: StructLayout, offset: number, value: unknown): void {
    if (typeof value !== 'object' || value === null || isList(value)) {
      throw this.#invalid(`an object with ${members.map((member) => member.name).join(', ')} (${name})`, value);
    }
    for (const key of Object.keys(value)) {
      if (members.some((member) => member.name === key)) continue;
      const advice = suggest(
        key,
        members.map((member) => member.name),
      );
      throw new KilnError(
        'invalid-parameter',
        `${this.#owner}: ${this.#place()} (${name}) has no member ${show(key)}; ${advice}`,
      );
    }
    for (const member of members) {
      this.#writePart(
        member.name,
        member.layout,
        offset + member.offset,
        (value as Record<string, unknown>)[member.name],
      );
    }
  }

  #writePart(step: string | number, layout: Layout, offset: number, value: unknown): void {
    this.#path.push(step);
    this.write(layout, offset, value);
    this.#path.pop();
  }

  #place(): string {
    return this.#path.reduce((path, step) =>
      typeof step === 'number' ? `${path}[${step}]` : `${path}.${step}`,
    ) as string;
  }

  #invalid(expected: string, value: unknown): KilnError {
    return invalidParameter(this.#owner, this.#place(), expected, value);
  }
}
