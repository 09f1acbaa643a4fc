import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { allocateBytes } from '../../core/memory.js';
import { parseOptions } from '../../core/parameters.js';
import { unpack } from '../../custom/kernel/packing.js';
import type { BufferNode } from '../../graph/nodes.js';
import { type Kept, pin } from '../../runtime/pin.js';
import type { Session } from '../../runtime/session.js';
import { type Layout, openArrayOf } from '../../wgsl/layout.js';
import { type Computable, RESULT } from '../query.js';

/** A buffer that stays with the backend until it is disposed of. */
export type KeptBuffer<Value = unknown> = KilnBuffer<Value> & Kept;

/** A lazy, immutable value of any WGSL type, such as an array of structs. Any kernel with that type can bind it. */
export class KilnBuffer<Value = unknown> implements Computable<Value> {
  /** The length of its `array<T>`. Undefined where its type has a fixed size. */
  readonly length: number | undefined;
  /** @internal */
  readonly node: BufferNode;
  /** @internal */
  readonly layout: Layout;
  readonly #session: Session;

  /** @internal */
  constructor(session: Session, node: BufferNode, layout: Layout, length: number | undefined) {
    this.#session = session;
    this.node = node;
    this.layout = layout;
    this.length = openArrayOf(layout) && length;
  }

  /** Pins this result, so that kernels which bind it do not compute it again. */
  keep(): KeptBuffer<Value> {
    const { node, handle } = pin(this.#session, this.node);
    return Object.assign(new KilnBuffer<Value>(this.#session, node, this.layout, this.length), handle);
  }

  /** Computes it, and gives plain values: an object for a struct, and a list for a vector, a matrix or an array. */
  read(options?: Abortable): Promise<Value> {
    const { node, layout, length = 0 } = this;
    return this.#session.request('read', () => {
      const { signal } = parseOptions('read', { signal: signalParameter }, options);
      const bytes = allocateBytes(node.type.byteLength);
      return { targets: [{ node, into: bytes }], signal, finish: () => unpack(layout, { bytes, length }) as Value };
    });
  }

  [RESULT](): Promise<Value> {
    return this.read();
  }
}
