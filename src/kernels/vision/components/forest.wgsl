// Every run's parent, in a buffer, as union-find.wgsl expects them.

#import slotOf from ./runs

var<storage, read_write> parents: array<atomic<i32>>;

fn parentOf(node: i32) -> i32 {
  return atomicLoad(&parents[slotOf(node)]);
}

fn lowerParent(node: i32, parent: i32) -> i32 {
  return atomicMin(&parents[slotOf(node)], parent);
}
