import { KilnError } from '../../core/errors.js';
import { boolean, choice, invalidParameter, number, parseOptions, parseParameter } from '../../core/parameters.js';
import type { BufferNode, ImageNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { type ArrayNodes, capacityOf, type ElementType } from '../../kernel-kit/array/array.js';
import { compactArray } from '../../kernels/array/compact/compact.js';
import { gatherElements } from '../../kernels/array/gather/gather.js';
import { countElements } from '../../kernels/array/histogram/array-histogram.js';
import { pairedWith } from '../../kernels/array/pair/pair.js';
import { locateExtreme } from '../../kernels/array/reduce/locate.js';
import { type Reduction, reduceArray } from '../../kernels/array/reduce/reduce.js';
import { scanArray } from '../../kernels/array/scan/scan.js';
import { sliceArray } from '../../kernels/array/slice/slice.js';
import { sortArray } from '../../kernels/array/sort/sort.js';
import { type Kept, pin } from '../../runtime/pin.js';
import type { Session } from '../../runtime/session.js';
import type { KilnImage } from '../image/image.js';
import { type Computable, Query, RESULT } from '../query.js';
import { type ArrayHistogramOptions, parseBins } from './bins.js';
import { type FftOptions, spectrumOf } from './fft.js';
import { imageOfNodes, type ToImageOptions } from './images.js';
import { type ElementArrays, prepareElements, prepareLength, prepareReduction, type ReadOptions } from './io.js';
import { type MapOptions, nodesOfMap } from './map.js';

export type { ElementType, Reduction };

export interface ScanOptions {
  /** Whether each sum takes in its own element too; by default it does not. */
  inclusive?: boolean;
}

const SCAN_OPTIONS = { inclusive: boolean().default(false) };
const REDUCTION = choice(['sum', 'min', 'max', 'argmin', 'argmax']);
const SLICE_END = number(-Infinity, Infinity);

/** The reductions that give an index. */
type Search = 'argmin' | 'argmax';

export type ArrayMaker = <Type extends ElementType>(session: Session, nodes: ArrayNodes<Type>) => KilnArray<Type>;

/** An array that stays with the backend until it is disposed of. */
export type KeptArray<Type extends ElementType = ElementType> = KilnArray<Type> & Kept;

/** A lazy, immutable array of 32-bit numbers. Nothing is computed until a result is asked for. */
export class KilnArray<Type extends ElementType = ElementType> implements Computable<ElementArrays[Type]> {
  /** @internal */
  readonly nodes: ArrayNodes<Type>;
  /** @internal */
  readonly session: Session;
  readonly #imageOf: (node: ImageNode) => KilnImage;

  /** @internal Images make arrays and arrays make images, so one of the two classes is handed the other. */
  constructor(session: Session, nodes: ArrayNodes<Type>, imageOf: (node: ImageNode) => KilnImage) {
    this.session = session;
    this.nodes = nodes;
    this.#imageOf = imageOf;
  }

  get type(): Type {
    return this.nodes.type;
  }

  /** Undefined where only the device knows it, as after `compact`; `count()` then asks. */
  get length(): number | undefined {
    return this.nodes.count ? undefined : this.capacity;
  }

  /** The most elements that it can have: its length, where that is known. */
  get capacity(): number {
    return capacityOf(this.nodes);
  }

  /** How many elements it has. */
  count(): Query<number> {
    return new Query(() => this.session.request('count', () => prepareLength(this.nodes)));
  }

  /**
   * The sum, which wraps at 32 bits for integers, or an extreme. A NaN among the elements makes each of them NaN.
   * `argmin` and `argmax` give the index of the first element that is the extreme.
   */
  reduce<Kind extends Reduction | Search>(reduction: Kind): ArrayQuery<number, Kind extends Search ? 'u32' : Type>;
  reduce(reduction: unknown): ArrayQuery<number, ElementType> {
    const kind = parseParameter('reduce', 'the reduction', REDUCTION, reduction);
    const reduced: ArrayNodes =
      kind === 'argmin' || kind === 'argmax'
        ? {
            type: 'u32',
            elements: locateExtreme(bufferOf(4), this.nodes, kind === 'argmin' ? 'min' : 'max'),
            pairing: this.nodes.pairing,
          }
        : reduceArray(this.nodes, kind);
    return new ArrayQuery(
      () => this.session.request('reduce', () => prepareReduction(this.nodes, reduced, kind)),
      () => this.#with(reduced),
    );
  }

  /** The elements from `start` up to, and not with, `end`. As in JavaScript, a negative one counts from the end. */
  slice(start = 0, end = Infinity): KilnArray<Type> {
    const checked = (name: string, index: unknown): number => parseParameter('slice', name, SLICE_END, index);
    return this.#with(sliceArray(this.nodes, checked('start', start), checked('end', end)));
  }

  /** The element at each of the indices, which are u32 or i32. One that is negative or past the end gives 0. */
  gather(indices: KilnArray): KilnArray<Type> {
    if (!(indices instanceof KilnArray))
      throw invalidParameter('gather', 'indices', 'an array from kiln.array()', indices);
    if (indices.type === 'f32') throw invalidParameter('gather', 'the type of indices', 'u32 or i32', indices.type);
    const [array, places] = [this.nodes, indices.nodes];
    // The two lengths need not agree, but a mistake on the way to either array is still reported.
    const { pairing } = array.pairing ? pairedWith(places, { ...places, pairing: array.pairing }) : places;
    const elements = gatherElements(places.elements.type, array, places);
    return this.#with({ type: array.type, elements, count: places.count, pairing });
  }

  /**
   * A WGSL expression for each element, of `x` and its `index`. Each of the `values` is a name in it too: a number of the
   * array's type, or an array of its length. Maps in a row run as one pass.
   */
  map<Result extends ElementType = Type>(
    expression: string,
    values?: Readonly<Record<string, number | KilnArray>>,
    options?: MapOptions<Result>,
  ): KilnArray<Result> {
    const partner = (name: string, value: unknown): ArrayNodes => this.#partner('map', name, value);
    return this.#with(nodesOfMap(this.nodes, expression, values, options, partner) as ArrayNodes<Result>);
  }

  /** Running sums: of the elements before each one or, if `inclusive`, up to and with it. */
  scan(options?: ScanOptions): KilnArray<Type> {
    return this.#with(scanArray(this.nodes, parseOptions('scan', SCAN_OPTIONS, options).inclusive));
  }

  /** The elements whose flag is not 0, in their order. */
  compact(flags: KilnArray): KilnArray<Type> {
    return this.#with(compactArray(this.nodes, this.#partner('compact', 'flags', flags)));
  }

  /** The elements in ascending order. −0 comes before +0, and NaN last. */
  sort(): KilnArray<Type> {
    return this.#with(sortArray(this.nodes));
  }

  /** The elements in the order that `sort` gives their keys. Those with equal keys keep their order. */
  sortBy(keys: KilnArray): KilnArray<Type> {
    return this.#with(sortArray(this.nodes, this.#partner('sortBy', 'keys', keys)));
  }

  /** How many elements lie in each of some even parts of a range. Those outside it, and NaN, are not counted. */
  histogram(options?: ArrayHistogramOptions): ArrayQuery<ElementArrays['u32'], 'u32'> {
    const counts = this.#with(countElements(this.nodes, parseBins(this.type, options)));
    return new ArrayQuery(
      () => counts.read(),
      () => counts,
    );
  }

  /** The Fourier transform of complex numbers, each a real and an imaginary f32, as NumPy's `fft2` or `ifft2`. */
  fft(options?: FftOptions): KilnArray<'f32'> {
    return this.#with(spectrumOf(this.nodes, options));
  }

  /** The elements as pixels, in reading order. */
  toImage(options: ToImageOptions): KilnImage {
    return this.#imageOf(imageOfNodes(this.nodes, options, this.session.settings.maxPixels));
  }

  /** Pins this result, so that chains which start from it do not compute it again. */
  keep(): KeptArray<Type> {
    const { session } = this;
    const pins: { node: BufferNode; handle: Kept }[] = [];
    const hold = (node: BufferNode): BufferNode => {
      pins.push(pin(session, node));
      return pins[pins.length - 1].node;
    };
    const { type, elements, count, pairing } = this.nodes;
    const nodes = { type, elements: hold(elements), count: count && hold(count), pairing: pairing && hold(pairing) };
    const ready = (): Promise<void> => session.request('ready', () => ({ targets: pins, finish() {} }));
    const dispose = (): void => {
      for (const { handle } of pins) handle.dispose();
    };
    return Object.assign(this.#with(nodes), { ready, dispose, [Symbol.dispose]: dispose });
  }

  /** Computes the elements, and brings them to the host. */
  read(options?: ReadOptions): Promise<ElementArrays[Type]> {
    return this.session.request('read', () => prepareElements(this.nodes, options));
  }

  [RESULT](): Promise<ElementArrays[Type]> {
    return this.read();
  }

  #with<Result extends ElementType>(nodes: ArrayNodes<Result>): KilnArray<Result> {
    return new KilnArray(this.session, nodes, this.#imageOf);
  }

  /** Checks an array that goes with this one element by element, as far as the host can. */
  #partner(action: string, name: string, other: unknown): ArrayNodes {
    if (!(other instanceof KilnArray)) throw invalidParameter(action, name, 'an array from kiln.array()', other);
    if ((this.length ?? 0) <= other.capacity && (other.length ?? 0) <= this.capacity) return other.nodes;
    const [wanted, got] = [this, other].map((it) => it.length ?? `at most ${it.capacity}`);
    throw new KilnError('invalid-parameter', `${action}: ${name} must have the array's length, ${wanted}, got ${got}`);
  }
}

/** A query whose result a later step can also take on the device, with no trip to the host. */
export class ArrayQuery<Result, Type extends ElementType> extends Query<Result> {
  readonly #array: () => KilnArray<Type>;

  /** @internal */
  constructor(start: () => Promise<Result>, array: () => KilnArray<Type>) {
    super(start);
    this.#array = array;
  }

  /** The result as a lazy array. */
  toArray(): KilnArray<Type> {
    return this.#array();
  }
}
