// A scan of the flags, which pack-flags.wgsl has made into bits, says where each kept element goes. A tile's
// elements are gathered in workgroup memory first, so that neighbouring threads write neighbouring words.

#import WORKGROUP_X from kernel-kit/workgroup/grid
#import combineVector, TeamMember, threadOf from kernel-kit/workgroup/teams
#import elementCount, termsAt, TILE_LENGTH, vectorOf from kernels/array/reduce/terms
#import sumBeforeTile from kernels/array/scan/summed-tiles
#expect acrossLanes, acrossTeams, sumBeforeLane, VECTORS

var<storage, read> flagBits: array<u32>;
var<storage, read_write> result: array<u32>;
var<storage, read_write> resultCount: u32;
var<workgroup> gathered: array<u32, TILE_LENGTH>;

fn work(member: TeamMember, tile: u32) {
  if (tile > 0 && tile * TILE_LENGTH >= elementCount) {
    return;
  }
  var flags: array<vec4u, VECTORS>;
  var elements: array<vec4u, VECTORS>;
  @unroll for (var step = 0; step < VECTORS; step++) {
    let vector = vectorOf(member, tile, step);
    flags[step] = (vec4u(flagBits[vector / 8] >> (vector % 8 * 4)) >> vec4u(0, 1, 2, 3)) & vec4u(1);
    elements[step] = termsAt(vector);
  }

  var places: array<u32, VECTORS>;
  var keptByTeam = 0u;
  @unroll for (var step = 0; step < VECTORS; step++) {
    let own = combineVector(flags[step]);
    places[step] = keptByTeam + sumBeforeLane(own);
    keptByTeam += acrossLanes(own);
  }
  let kept = acrossTeams(member, keptByTeam);

  @unroll for (var step = 0; step < VECTORS; step++) {
    var place = kept.before + places[step];
    @unroll for (var i = 0; i < 4; i++) {
      if (flags[step][i] != 0) {
        gathered[place] = elements[step][i];
        place++;
      }
    }
  }
  let start = sumBeforeTile(tile);

  @unroll for (var step = 0; step < 4 * VECTORS; step++) {
    let place = u32(step) * WORKGROUP_X + threadOf(member);
    if (place < kept.total) {
      result[start + place] = gathered[place];
    }
  }
  if (threadOf(member) == 0 && elementCount - tile * TILE_LENGTH <= TILE_LENGTH) {
    resultCount = start + kept.total;
  }
}
