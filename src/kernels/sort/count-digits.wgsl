// Counts the digits in each run. The counts lie digit by digit, so their scan says where each run's keys go.

var<storage, read> keys: array<vec4u>;
var<storage, read_write> counts: array<u32>;
var<workgroup> runCounts: array<atomic<u32>, RADIX>;

@compute @workgroup_size(RADIX)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = runAt(workgroup.x);
  for (var first = run.start / 4 + thread; 4 * first < run.end; first += VECTORS * RADIX) {
    var vectors: array<vec4u, VECTORS>;
    @unroll for (var step = 0; step < VECTORS; step++) {
      vectors[step] = keys[min(first + u32(step) * RADIX, (run.end - 1) / 4)];
    }
    @unroll for (var step = 0; step < VECTORS; step++) {
      let vector = vectors[step];
      @unroll for (var i = 0; i < 4; i++) {
        if (4 * (first + u32(step) * RADIX) + u32(i) < run.end) {
          atomicAdd(&runCounts[digitOf(vector[i])], 1);
        }
      }
    }
  }
  workgroupBarrier();
  counts[thread * runCount + workgroup.x] = atomicLoad(&runCounts[thread]);
}
