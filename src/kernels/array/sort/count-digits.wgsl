// Each workgroup counts the digits in a run of tiles.

#import RADIX from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import digitNumber, digitOf, DIGITS_PER_THREAD, elementCount, ownDigit, TILE_LENGTH, tilesPerRun, VECTORS from ./digits

var<storage, read> keys: array<vec4u>;
var<storage, read_write> runCounts: array<array<u32, RADIX>>;
var<storage, read_write> digitTotals: array<array<atomic<u32>, RADIX>>;
// For each tile, how many keys with each digit its run has before it.
var<storage, read_write> earlierInRun: array<array<u32, RADIX>>;
var<workgroup> counts: array<atomic<u32>, RADIX>;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) run: vec3u, @builtin(local_invocation_index) thread: u32) {
  var counted: array<u32, DIGITS_PER_THREAD>;
  let end = min((run.x + 1) * tilesPerRun, (elementCount + TILE_LENGTH - 1) / TILE_LENGTH);
  for (var tile = run.x * tilesPerRun; tile < end; tile++) {
    let first = tile * (TILE_LENGTH / 4) + thread;
    var vectors: array<vec4u, VECTORS>;
    @unroll for (var step = 0; step < VECTORS; step++) {
      vectors[step] = keys[min(first + u32(step) * WORKGROUP_X, arrayLength(&keys) - 1)];
    }
    workgroupBarrier();
    @unroll for (var step = 0; step < VECTORS; step++) {
      @unroll for (var i = 0; i < 4; i++) {
        if (4 * (first + u32(step) * WORKGROUP_X) + u32(i) < elementCount) {
          atomicAdd(&counts[digitOf(vectors[step][i])], 1);
        }
      }
    }
    workgroupBarrier();
    @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
      earlierInRun[tile][ownDigit(thread, i)] = counted[i];
      counted[i] = atomicLoad(&counts[ownDigit(thread, i)]);
    }
  }
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    runCounts[run.x][ownDigit(thread, i)] = counted[i];
    atomicAdd(&digitTotals[digitNumber][ownDigit(thread, i)], counted[i]);
  }
}
