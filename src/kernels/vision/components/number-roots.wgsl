// Replaces each run's root with its label: 1, plus the number of roots before that one.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import firstNodeAt, hasWord, RUNS_PER_WORD, runStarts, slotOf, wordAt, wordIndex from ./runs

var<storage, read> roots: array<u32>;
// For each word, the roots in it and before it.
var<storage, read> rootsUpTo: array<u32>;
var<storage, read_write> labels: array<u32>;
var<storage, read_write> count: array<u32>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  if (!hasWord(place)) {
    return;
  }
  let runs = i32(countOneBits(runStarts(wordAt(place))));
  for (var rank = 0; rank < runs; rank++) {
    let slot = slotOf(firstNodeAt(place) + rank);
    let root = labels[slot];
    let word = root / RUNS_PER_WORD;
    labels[slot] = rootsUpTo[word] + 1 - countOneBits(roots[word] >> (root % RUNS_PER_WORD));
  }
  if (!hasWord(place + vec2i(1, 0)) && !hasWord(place + vec2i(0, 1))) {
    count[0] = rootsUpTo[wordIndex(place)];
  }
}
