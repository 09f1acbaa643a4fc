// WGSL's types. The compiler holds every value as a flat list of its scalars, so a type is a way to cut up that list.

/** `int` and `float` are the abstract numbers, which only constants have. */
export type ScalarName = 'bool' | 'i32' | 'u32' | 'f32' | 'int' | 'float';

interface TypeBase {
  /** As messages give it. Types are the same if their names are. */
  readonly name: string;
  /** How many scalars it has. */
  readonly size: number;
}

export interface PlainType extends TypeBase {
  readonly kind: 'scalar';
  readonly scalar: ScalarName;
}

/** A matrix is a list of its columns. */
export interface ListType extends TypeBase {
  readonly kind: 'vector' | 'matrix' | 'array';
  readonly item: Type;
  readonly count: number;
}

export interface StructType extends TypeBase {
  readonly kind: 'struct';
  readonly members: readonly { readonly name: string; readonly type: Type; readonly offset: number }[];
}

export interface PointerType extends TypeBase {
  readonly kind: 'pointer';
  readonly space: string;
  readonly target: Type;
}

export type Type = PlainType | ListType | StructType | PointerType;

/** What each abstract number becomes by itself, the first by choice. */
const CONVERSIONS: Readonly<Partial<Record<ScalarName, readonly ScalarName[]>>> = {
  int: ['i32', 'u32', 'float', 'f32'],
  float: ['f32'],
};

export function scalarOf(scalar: ScalarName): PlainType {
  return { kind: 'scalar', name: isAbstract(scalar) ? `abstract-${scalar}` : scalar, size: 1, scalar };
}

export function vectorOf(scalar: ScalarName, count: number): ListType {
  const item = scalarOf(scalar);
  return { kind: 'vector', name: `vec${count}<${item.name}>`, size: count, item, count };
}

export function matrixOf(scalar: ScalarName, columns: number, rows: number): ListType {
  const name = `mat${columns}x${rows}<${scalarOf(scalar).name}>`;
  return { kind: 'matrix', name, size: columns * rows, item: vectorOf(scalar, rows), count: columns };
}

export function arrayOf(item: Type, count: number): ListType {
  return { kind: 'array', name: `array<${item.name}, ${count}>`, size: count * item.size, item, count };
}

export function structOf(name: string, fields: readonly { name: string; type: Type }[]): StructType {
  let size = 0;
  const members = fields.map((field) => {
    size += field.type.size;
    return { ...field, offset: size - field.type.size };
  });
  return { kind: 'struct', name, size, members };
}

export function pointerTo(space: string, target: Type): PointerType {
  return { kind: 'pointer', name: `ptr<${space}, ${target.name}>`, size: 0, space, target };
}

export function isList(type: Type): type is ListType {
  return 'item' in type;
}

export function isAbstract(scalar: ScalarName | undefined): boolean {
  return scalar === 'int' || scalar === 'float';
}

export function isFloat(scalar: ScalarName | undefined): boolean {
  return scalar === 'f32' || scalar === 'float';
}

export function isInteger(scalar: ScalarName | undefined): boolean {
  return scalar === 'i32' || scalar === 'u32' || scalar === 'int';
}

/** The one kind of scalar that a type is made of. A struct and a pointer have none. */
export function leafOf(type: Type): ScalarName | undefined {
  return isList(type) ? leafOf(type.item) : type.kind === 'scalar' ? type.scalar : undefined;
}

/** The same shape, made of another scalar. */
export function withLeaf(type: Type, scalar: ScalarName): Type {
  if (type.kind === 'vector') return vectorOf(scalar, type.count);
  if (type.kind === 'matrix') return matrixOf(scalar, type.count, type.item.size);
  if (type.kind === 'array') return arrayOf(withLeaf(type.item, scalar), type.count);
  return type.kind === 'scalar' ? scalarOf(scalar) : type;
}

/** The kind of each scalar in a value. */
export function scalarsOf(type: Type): ScalarName[] {
  if (isList(type)) return Array(type.count).fill(scalarsOf(type.item)).flat();
  if (type.kind === 'struct') return type.members.flatMap((member) => scalarsOf(member.type));
  return type.kind === 'scalar' ? [type.scalar] : [];
}

export function scalarConverts(from: ScalarName | undefined, to: ScalarName): boolean {
  return from === to || (from !== undefined && CONVERSIONS[from]?.includes(to) === true);
}

/** Whether a value may stand where the other type is wanted, with no conversion written. */
export function converts(from: Type, to: Type): boolean {
  const leaf = leafOf(to);
  return leaf ? scalarConverts(leafOf(from), leaf) && withLeaf(from, leaf).name === to.name : from.name === to.name;
}

/** The type that a value takes once it is needed at run time. */
export function concreteOf(type: Type): Type {
  const [first] = CONVERSIONS[leafOf(type) as ScalarName] ?? [];
  return first ? withLeaf(type, first) : type;
}
