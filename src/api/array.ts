import { type ArrayNodes, capacityOf, type ElementType } from '../kernels/shared/array.js';
import { type ElementArrays, type ReadOptions, readElements, readLength } from './array-io.js';
import { type Kept, pin } from './pin.js';
import { type Computable, Query, RESULT } from './query.js';
import type { Session } from './session.js';

export type { ElementType };

/** An array that stays with the backend until it is disposed of. */
export type KeptArray<Type extends ElementType = ElementType> = KilnArray<Type> & Kept;

/** A lazy, immutable array of 32-bit numbers. Nothing is computed until a result is asked for. */
export class KilnArray<Type extends ElementType = ElementType> implements Computable<ElementArrays[Type]> {
  /** @internal */
  readonly nodes: ArrayNodes<Type>;
  /** @internal */
  readonly session: Session;

  /** @internal */
  constructor(session: Session, nodes: ArrayNodes<Type>) {
    this.session = session;
    this.nodes = nodes;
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
    return new Query(() => this.session.request('count', () => readLength(this.nodes)));
  }

  /** Pins this result, so that chains which start from it do not compute it again. */
  keep(): KeptArray<Type> {
    const { session, nodes } = this;
    const elements = pin(session, nodes.elements);
    const count = nodes.count && pin(session, nodes.count);
    const pins = count ? [elements, count] : [elements];
    const targets = pins.map(({ node }) => ({ node }));
    const ready = (): Promise<void> => session.request('ready', () => ({ targets, finish() {} }));
    const dispose = (): void => {
      for (const { handle } of pins) handle.dispose();
    };
    const kept = new KilnArray(session, { type: nodes.type, elements: elements.node, count: count?.node });
    return Object.assign(kept, { ready, dispose, [Symbol.dispose]: dispose });
  }

  /** Computes the elements, and brings them to the host. */
  read(options?: ReadOptions): Promise<ElementArrays[Type]> {
    return this.session.request('read', () => readElements(this.nodes, options));
  }

  [RESULT](): Promise<ElementArrays[Type]> {
    return this.read();
  }
}
