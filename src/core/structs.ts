// The structs of abi.ts as bytes.
import { roundUp } from './memory.js';

export type Struct = Readonly<Record<string, string>>;

/** A number for each scalar member, and a list for each vector. */
export type StructValue<S extends Struct> = {
  readonly [Name in keyof S]: S[Name] extends `vec${string}` ? ArrayLike<number> : number;
};

export interface StructMember {
  readonly name: string;
  readonly scalar: string;
  /** 1 for a scalar. */
  readonly length: number;
  readonly offset: number;
}

export interface StructPlacement {
  readonly members: readonly StructMember[];
  readonly size: number;
}

const placements = new WeakMap<Struct, StructPlacement>();

export function placementOf(struct: Struct): StructPlacement {
  if (!placements.has(struct)) placements.set(struct, place(struct));
  return placements.get(struct) as StructPlacement;
}

function place(struct: Struct): StructPlacement {
  let end = 0;
  const members = Object.entries(struct).map(([name, type]): StructMember => {
    const [scalar, length] = type.startsWith('vec') ? [`${type[4]}32`, Number(type[3])] : [type, 1];
    const scalarBytes = scalar === 'f64' ? 8 : 4;
    const offset = roundUp(end, scalarBytes * (length === 3 ? 4 : length));
    end = offset + scalarBytes * length;
    return { name, scalar, length, offset };
  });
  return { members, size: roundUp(end, 16) };
}

export function packStruct<S extends Struct>(struct: S, value: StructValue<S>): DataView {
  const { members, size } = placementOf(struct);
  const packed = new DataView(new ArrayBuffer(size));
  for (const { name, scalar, length, offset } of members) {
    const member = value[name] as number | ArrayLike<number>;
    for (let i = 0; i < length; i++) {
      const number = typeof member === 'number' ? member : member[i];
      if (scalar === 'f64') packed.setFloat64(offset, number, true);
      else if (scalar === 'f32') packed.setFloat32(offset + 4 * i, number, true);
      else packed.setInt32(offset + 4 * i, number, true);
    }
  }
  return packed;
}

/** Each member of a struct of 32-bit numbers, as a view of its bytes. */
export function viewStruct<S extends Struct>(
  struct: S,
  { buffer, byteOffset }: Uint8Array,
): Record<keyof S, Float32Array | Uint32Array> {
  const views = placementOf(struct).members.map(({ name, scalar, length, offset }) => [
    name,
    new (scalar === 'f32' ? Float32Array : Uint32Array)(buffer as ArrayBuffer, byteOffset + offset, length),
  ]);
  return Object.fromEntries(views);
}
