/// <reference lib="esnext.disposable" preserve="true" />
import { KilnError } from '../core/errors.js';
import type { CachedNode, Node } from '../graph/nodes.js';
import type { ValueType } from '../graph/types.js';
import type { Session } from './session.js';

/** The handle on a result that `keep()` has pinned. */
export interface Kept extends Disposable {
  /** Computes it now, and reads nothing back. Without this call, it is computed at its first use. */
  ready(): Promise<void>;
  /** Frees it. Requests made before this call still work, and later ones fail. */
  dispose(): void;
}

/**
 * A node that the backend holds on to from its first use, and the methods that control it.
 * `gone` is the error's message for a use that comes too late.
 */
export function pin<Type extends ValueType>(
  session: Session,
  value: Node<Type>,
  gone = 'a result of keep() was used after its dispose()',
): { node: CachedNode<Type>; handle: Kept } {
  let origin: Node<Type> | undefined = value;
  const node: CachedNode<Type> = {
    kind: 'cached',
    type: value.type as Type,
    pinned: true,
    origin() {
      if (origin) return origin;
      throw new KilnError('disposed', gone);
    },
  };
  // Forgetting the origin lets a loop that keeps each step and disposes of the one before run in constant memory.
  const dispose = (): void =>
    session.release(node, () => {
      origin = undefined;
    });
  const ready = (): Promise<void> => session.request('ready', () => ({ targets: [{ node }], finish() {} }));
  return { node, handle: { ready, dispose, [Symbol.dispose]: dispose } };
}
