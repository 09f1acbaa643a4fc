// One step down a reduction's tree: a single workgroup finds the extreme's first place in the tile that holds it.

#import keyOf from kernel-kit/array/elements
#import WORKGROUP_X from kernel-kit/workgroup/grid
#expect VECTORS

var<storage, read> source: array<vec4u>;
var<storage, read> elementCount: u32;
var<storage, read> extreme: u32;
var<storage, read> tile: u32;
var<storage, read_write> place: u32;
// Inverted, so that the zero which it starts from is past every place.
var<workgroup> earliest: atomic<u32>;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) thread: u32) {
  var own = 0u;
  @unroll for (var step = 0; step < VECTORS; step++) {
    let vector = (tile * VECTORS + u32(step)) * WORKGROUP_X + thread;
    let elements = source[min(vector, arrayLength(&source) - 1)];
    @unroll for (var i = 0; i < 4; i++) {
      let at = 4 * vector + u32(i);
      own = max(own, select(0u, ~at, at < elementCount && keyOf(elements[i]) == keyOf(extreme)));
    }
  }
  atomicMax(&earliest, own);
  workgroupBarrier();
  if (thread == 0) {
    place = ~atomicLoad(&earliest);
  }
}
