// What each buffer that a kernel writes comes back as. The `results` option settles that for the compiler and at run
// time alike; without it, it follows from the WGSL type and from what was bound.
import { ELEMENT_TYPES } from '../../core/abi.js';
import { isPlainObject, KilnError } from '../../core/errors.js';
import { choice, parseOptions, satisfying } from '../../core/parameters.js';
import type { KernelProgram } from '../../custom/kernel/kernel-program.js';
import type { BufferResource, KernelResource } from '../../custom/kernel/resources.js';
import { numbersIn } from '../../wgsl/layout.js';
import { type ElementType, KilnArray } from '../array/array.js';
import type { KilnImage } from '../image/image.js';
import type { KilnBuffer } from './buffer.js';

/** An element type stands for a `KilnArray` of it. */
export type ResultKind = ElementType | 'buffer' | 'image';

export type ResultKinds = Readonly<Record<string, ResultKind>>;

type ResultOfKind<Kind> = Kind extends ElementType ? KilnArray<Kind> : Kind extends 'image' ? KilnImage : KilnBuffer;

export type ResultsOfKinds<Kinds> = { -readonly [Name in keyof Kinds]: ResultOfKind<Kinds[Name]> };

type KindOfResult<Result> = Result extends KilnArray<infer Type> ? Type : Result extends KilnImage ? 'image' : 'buffer';

export type KindsOfResults<Results> = { readonly [Name in keyof Results]: KindOfResult<Results[Name]> };

export const RESULTS = satisfying<object>('results', 'an object', isPlainObject).optional();

const KIND = choice([...ELEMENT_TYPES, 'buffer', 'image']).optional();

/** An array's numbers lie side by side, so the type must be made of numbers of one kind, with no padding. */
function elementTypeIn({ layout }: BufferResource): ElementType | undefined {
  const numbers = numbersIn(layout);
  return numbers && layout.size === 4 * numbers.count ? numbers.type : undefined;
}

/** Checks that the kernel writes each result that is declared, and that it can be of that kind. */
export function parseResults({ name: owner, resources }: KernelProgram, declared: unknown): Partial<ResultKinds> {
  const written = resources.filter(({ writes }) => writes);
  const kinds = parseOptions(
    `${owner}: results`,
    Object.fromEntries(written.map(({ name }) => [name, KIND])),
    declared,
  );
  for (const resource of written) {
    const [kind, possible] = [kinds[resource.name], kindsOf(resource)];
    if (!kind || possible.includes(kind)) continue;
    const type = resource.kind === 'image' ? 'an image' : resource.layout.name;
    const expected = possible.map((it) => `'${it}'`).join(' or ');
    const problem = `${resource.name} is declared as ${type}, so its result must be ${expected}, got '${kind}'`;
    throw new KilnError('invalid-parameter', `${owner}: ${problem}`);
  }
  return kinds;
}

function kindsOf(resource: KernelResource): ResultKind[] {
  if (resource.kind === 'image') return ['image'];
  const type = elementTypeIn(resource);
  return type ? [type, 'buffer'] : ['buffer'];
}

/** For a buffer whose kind is not declared. */
export function kindFor(resource: BufferResource, given: unknown): ResultKind {
  const type = elementTypeIn(resource);
  const isPlainArray = new RegExp(`^array<${type}[>,]`).test(resource.layout.name);
  return type && (isPlainArray || given instanceof KilnArray) ? type : 'buffer';
}
