// Makes each run's root its parent, and notes which of each word's runs are roots.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import lowerParent from ./forest
#import firstNodeAt, hasWord, runStarts, wordAt, wordIndex from ./runs
#import rootOf from ./union-find

// A bit for each run.
var<storage, read_write> roots: array<u32>;
var<storage, read_write> rootCounts: array<u32>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  if (!hasWord(place)) {
    return;
  }
  let runs = countOneBits(runStarts(wordAt(place)));
  var found = 0u;
  for (var rank = 0u; rank < runs; rank++) {
    let node = firstNodeAt(place) + i32(rank);
    let root = rootOf(node);
    lowerParent(node, root);
    found |= u32(root == node) << rank;
  }
  roots[wordIndex(place)] = found;
  rootCounts[wordIndex(place)] = countOneBits(found);
}
