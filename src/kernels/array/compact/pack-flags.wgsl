// Counts each tile's flags, and packs them into bits, so that they need not be read in full again.

#import itemOf, TeamMember, threadOf from kernel-kit/workgroup/teams
#import termsAt, TILE_LENGTH, vectorOf from kernels/array/reduce/terms
#expect acrossLanes, acrossTeams, VECTORS

const TILE_WORDS = TILE_LENGTH / 32;

var<storage, read_write> flagBits: array<array<u32, TILE_WORDS>>;
var<storage, read_write> totals: array<u32>;
var<workgroup> tileBits: array<atomic<u32>, TILE_WORDS>;

fn work(member: TeamMember, tile: u32) {
  var flags: array<u32, VECTORS>;
  @unroll for (var step = 0; step < VECTORS; step++) {
    flags[step] = dot(termsAt(vectorOf(member, tile, step)), vec4u(1, 2, 4, 8));
  }
  var own = 0u;
  @unroll for (var step = 0; step < VECTORS; step++) {
    let item = itemOf(member, step, VECTORS);
    atomicOr(&tileBits[item / 8], flags[step] << (item % 8 * 4));
    own += countOneBits(flags[step]);
  }
  let total = acrossTeams(member, acrossLanes(own)).total;

  let thread = threadOf(member);
  if (tile < arrayLength(&flagBits) && thread < TILE_WORDS) {
    flagBits[tile][thread] = atomicLoad(&tileBits[thread]);
    if (thread == 0) {
      totals[tile] = total;
    }
  }
}
