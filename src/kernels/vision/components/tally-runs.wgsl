// Sums something over each component's runs. Atomics on one address take turns, and a component may fill the image. So
// a workgroup first sums in a small table of its own, where the lowest of the labels that want an entry gets it.

#import workgroupAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import firstNodeAt, firstRun, runStarts, slotOf, wordAt from ./runs
#expect addToComponent, addToEntry, flushEntry

// One for each thread.
const ENTRIES = WORKGROUP_X * WORKGROUP_Y;

struct Run {
  start: vec2u,
  length: u32,
}

var<storage, read> labels: array<u32>;
// Each label is inverted, so that 0 stands for none.
var<workgroup> owners: array<atomic<u32>, ENTRIES>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let firstPlace = workgroupAt(workgroup) * vec2u(WORKGROUP_X, WORKGROUP_Y);
  let corner = firstPlace * vec2u(32, 1);
  let place = vec2i(firstPlace + thread.xy);
  let first = firstNodeAt(place);
  var rest = wordAt(place);
  for (var node = first; node < first + i32(countOneBits(runStarts(rest))); node++) {
    let label = labels[slotOf(node)];
    atomicMax(&owners[label % ENTRIES], ~label);
  }
  workgroupBarrier();
  for (var node = first; rest != 0; node++) {
    let label = labels[slotOf(node)];
    let runBits = firstRun(rest);
    let run = Run(vec2u(32 * u32(place.x) + firstTrailingBit(runBits), u32(place.y)), countOneBits(runBits));
    if (atomicLoad(&owners[label % ENTRIES]) == ~label) {
      addToEntry(label % ENTRIES, run, corner);
    } else {
      addToComponent(label - 1, run);
    }
    rest ^= runBits;
  }
  workgroupBarrier();
  let entry = thread.y * WORKGROUP_X + thread.x;
  let owner = atomicLoad(&owners[entry]);
  if (owner != 0) {
    flushEntry(entry, ~owner - 1, corner);
  }
}
