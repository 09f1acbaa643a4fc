// A plugin may bring a copy of Kiln of its own, whose shaders then meet this one's in an engine's caches. So all the
// copies on a thread count together.
const COUNT = Symbol.for('kiln-gpu ids');
const shared = globalThis as { [COUNT]?: number };

/** A number that nothing else has been given. */
export function newId(): number {
  shared[COUNT] = (shared[COUNT] ?? 0) + 1;
  return shared[COUNT];
}
