import { ELEMENT_TYPES } from '../../core/abi.js';
import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { allocateBytes, bytesOf, viewAs } from '../../core/memory.js';
import { boolean, invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import { typedArrayName } from '../../core/pixels.js';
import { type BufferNode, sourceNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { type ArrayNodes, capacityOf, ELEMENT_ARRAYS, type ElementType } from '../../kernel-kit/array/array.js';
import type { Target } from '../../plan/planner.js';
import type { PreparedRequest } from '../../runtime/session.js';

/** The typed array that holds each element type. */
export interface ElementArrays {
  u32: Uint32Array<ArrayBuffer>;
  i32: Int32Array<ArrayBuffer>;
  f32: Float32Array<ArrayBuffer>;
}

export type ArrayData = Uint32Array | Int32Array | Float32Array;

export type ElementTypeOf<Data extends ArrayData> = Data extends Uint32Array
  ? 'u32'
  : Data extends Int32Array
    ? 'i32'
    : 'f32';

export interface ArrayOptions {
  /** With false, the array uses the caller's data, which must not change while the array is in use. */
  copy?: boolean;
}

export interface ReadOptions extends Abortable {
  /** A typed array of the same type, as long as the array's `capacity`, to fill in place of a new one. */
  into?: ArrayData;
}

const ARRAY_DATA = 'a Uint32Array, Int32Array or Float32Array';

const ARRAY_OPTIONS = { copy: boolean().default(true) };

const READ_OPTIONS = {
  into: satisfying<ArrayData>('array', ARRAY_DATA, (it) => !!elementTypeOf(it)).optional(),
  signal: signalParameter,
};

function elementTypeOf(data: unknown): ElementType | undefined {
  return ELEMENT_TYPES.find((type) => ELEMENT_ARRAYS[type].name === typedArrayName(data));
}

function elementsIn<Type extends ElementType>(type: Type, bytes: Uint8Array): ElementArrays[Type] {
  return viewAs<ArrayData>(ELEMENT_ARRAYS[type], bytes) as ElementArrays[Type];
}

export function nodesOfData<Data extends ArrayData>(data: Data, options?: unknown): ArrayNodes<ElementTypeOf<Data>> {
  const type = elementTypeOf(data) as ElementTypeOf<Data> | undefined;
  if (!type) throw invalidParameter('array', 'data', ARRAY_DATA, data);
  const { copy } = parseOptions('array', ARRAY_OPTIONS, options);
  // An empty array is never looked at: it may be one whose buffer was transferred away.
  const bytes = copy || data.length === 0 ? allocateBytes(data.byteLength) : bytesOf(data);
  if (copy && data.length > 0) bytes.set(bytesOf(data));
  return { type, elements: sourceNode(bufferOf(bytes.length), bytes) };
}

/** The array's length, and the error for any lengths on the way to it that only the device could compare. */
export function prepareLength(array: ArrayNodes): { targets: Target[]; value: Uint32Array; finish(): number } {
  const length = Uint32Array.of(capacityOf(array));
  const paired = new Uint32Array(2);
  const targetsFor = (node: BufferNode | undefined, words: Uint32Array): Target[] =>
    node ? [{ node, into: bytesOf(words) }] : [];
  return {
    targets: [...targetsFor(array.count, length), ...targetsFor(array.pairing, paired)],
    value: length,
    finish() {
      if (paired[0] === paired[1]) return length[0];
      throw new KilnError(
        'invalid-parameter',
        `compact, sortBy or map: the flags, keys or values must have the array's length, ${paired[0]}, got ${paired[1]}`,
      );
    },
  };
}

export function prepareReduction(array: ArrayNodes, reduced: ArrayNodes, reduction: string): PreparedRequest<number> {
  const length = prepareLength(array);
  const into = new Uint8Array(4);
  return {
    targets: [{ node: reduced.elements, into }, ...length.targets],
    finish() {
      if (length.finish() > 0 || reduction === 'sum') return elementsIn(reduced.type, into)[0];
      throw new KilnError('invalid-parameter', `reduce: an empty array has no ${reduction}`);
    },
  };
}

export function prepareElements<Type extends ElementType>(
  array: ArrayNodes<Type>,
  options: unknown,
): PreparedRequest<ElementArrays[Type]> {
  const { into, signal } = parseOptions('read', READ_OPTIONS, options);
  const capacity = capacityOf(array);
  if (into && elementTypeOf(into) !== array.type) {
    throw invalidParameter('read', 'into', `of the array's type, ${ELEMENT_ARRAYS[array.type].name}`, into);
  }
  if (into && into.length !== capacity) {
    throw invalidParameter('read', 'the length of into', `${capacity}, the array's capacity`, into.length);
  }
  const data = into ?? elementsIn(array.type, allocateBytes(4 * capacity));
  const length = prepareLength(array);
  const neededBytes = array.count && ((): number => 4 * length.value[0]);
  const finish = (): ArrayData => {
    if (length.finish() === capacity) return data;
    return into ? data.subarray(0, length.finish()) : data.slice(0, length.finish());
  };
  return {
    targets: [{ node: array.elements, into: bytesOf(data), neededBytes }, ...length.targets],
    signal,
    finish: finish as () => ElementArrays[Type],
  };
}
