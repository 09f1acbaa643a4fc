// Unites the runs of each tile in workgroup memory, and gives every run its root there as its parent.

#import seedsSample, seedsView from kernel-kit/image/input as seeds
#import workgroupAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import findContacts, shareTile, TILE from ./contacts
#import firstNodeAt, firstRun, placeOf, rankOf, RUNS_PER_WORD, runStarts, slotOf, wordAt from ./runs
#import rootOf, SEEDED, unite from ./union-find
#expect HAS_SEEDS

const THREADS = WORKGROUP_X * WORKGROUP_Y;

var<storage, read_write> parents: array<i32>;
// Nodes are numbered as if the tile were the whole mask.
var<workgroup> tileParents: array<atomic<i32>, RUNS_PER_WORD * THREADS>;

fn tileSlotOf(node: i32) -> i32 {
  return node % RUNS_PER_WORD * THREADS + node / RUNS_PER_WORD;
}

fn parentOf(node: i32) -> i32 {
  return atomicLoad(&tileParents[tileSlotOf(node)]);
}

fn lowerParent(node: i32, parent: i32) -> i32 {
  return atomicMin(&tileParents[tileSlotOf(node)], parent);
}

fn tileNodeOf(pixel: vec2i) -> i32 {
  let place = placeOf(pixel) % TILE;
  return RUNS_PER_WORD * (place.y * TILE.x + place.x) + rankOf(pixel);
}

fn touch(pixel: vec2i, neighbour: vec2i) {
  if (shareTile(pixel, neighbour)) {
    unite(tileNodeOf(pixel), tileNodeOf(neighbour));
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let corner = vec2i(workgroupAt(workgroup)) * TILE;
  let place = corner + vec2i(thread.xy);
  let word = wordAt(place);
  let first = RUNS_PER_WORD * i32(thread.y * WORKGROUP_X + thread.x);
  var seedBits = 0u;
  if (HAS_SEEDS && word != 0) {
    seedBits = seedsSample(4 * u32(place.y) * seedsView.pitch + u32(place.x));
  }
  var rest = word;
  for (var node = first; rest != 0; node++) {
    let run = firstRun(rest);
    atomicStore(&tileParents[tileSlotOf(node)], select(node, SEEDED, (run & seedBits) != 0));
    rest ^= run;
  }
  workgroupBarrier();
  findContacts(place, 0xffffffff);
  workgroupBarrier();
  for (var rank = 0; rank < i32(countOneBits(runStarts(word))); rank++) {
    let root = rootOf(first + rank);
    let owner = root / RUNS_PER_WORD;
    let parent = firstNodeAt(corner + vec2i(owner % TILE.x, owner / TILE.x)) + root % RUNS_PER_WORD;
    parents[slotOf(firstNodeAt(place) + rank)] = select(parent, SEEDED, root == SEEDED);
  }
}
