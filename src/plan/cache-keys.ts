import type { CachedNode, Node } from '../graph/nodes.js';

/**
 * A mark asks the backend to hold a node's value whenever a plan stores it. Unlike a `CachedNode` in the chain, it
 * leaves the graph as it is: a pointwise run still reaches back through a marked node, so no rounding changes.
 */
const marks = new WeakMap<Node, { readonly key: CachedNode; users: number }>();

/** What the backend knows the node's value by, if it is to be held. */
export function cacheKeyOf(node: Node): CachedNode | undefined {
  return node.kind === 'cached' ? node : marks.get(node)?.key;
}

export function mark(node: Node): void {
  const entry = marks.get(node) ?? {
    key: { kind: 'cached', type: node.type, pinned: false, origin: () => node },
    users: 0,
  };
  entry.users++;
  marks.set(node, entry);
}

/** Undoes one `mark`. After the last, `release` must drop the value, and call back once no earlier request needs it. */
export function unmark(node: Node, release: (key: CachedNode, released: () => void) => void): void {
  const entry = marks.get(node);
  if (!entry || --entry.users > 0) return;
  release(entry.key, () => entry.users === 0 && marks.delete(node));
}
