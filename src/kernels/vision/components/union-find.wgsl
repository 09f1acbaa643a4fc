// A union-find that any number of threads may work on in any order. A parent only ever gets lower, so no thread waits
// for another, every loop ends, and each set's root is its first node whatever the order was.

// `lowerParent` is an atomicMin, and gives the old parent.
#expect lowerParent, parentOf

// A root below all nodes. It is the first parent of each run that has a seed, so every set with a seed ends up under it.
const SEEDED = -1;

// It halves the path as it goes, so a long chain such as a spiral's is soon short.
fn rootOf(start: i32) -> i32 {
  var node = start;
  while (node != SEEDED) {
    let parent = parentOf(node);
    if (parent == node || parent == SEEDED) {
      return parent;
    }
    let grandparent = parentOf(parent);
    if (grandparent == parent) {
      return parent;
    }
    lowerParent(node, grandparent);
    node = grandparent;
  }
  return SEEDED;
}

fn unite(first: i32, second: i32) {
  var pair = vec2i(first, second);
  loop {
    pair = vec2i(rootOf(pair.x), rootOf(pair.y));
    let low = min(pair.x, pair.y);
    let high = max(pair.x, pair.y);
    if (low == high) {
      return;
    }
    let old = lowerParent(high, low);
    if (old == high) {
      return;
    }
    // Another thread gave that root a parent first, which is now to be united with this one's.
    pair = vec2i(low, old);
  }
}
