// Each workgroup scans one tile, and adds the sum of all that comes before it.

#import combineVector, TeamMember, Term from kernel-kit/workgroup/teams
#import elementCount, termsAt, TILE_LENGTH, vectorOf from kernels/array/reduce/terms
#import sumBeforeTile from ./summed-tiles
#expect acrossLanes, acrossTeams, sumBeforeLane, VECTORS

var<storage, read_write> result: array<vec4<Term>>;
var<uniform> inclusive: u32;

fn work(member: TeamMember, tile: u32) {
  if (tile * TILE_LENGTH >= elementCount) {
    return;
  }
  var vectors: array<vec4<Term>, VECTORS>;
  @unroll for (var step = 0; step < VECTORS; step++) {
    vectors[step] = termsAt(vectorOf(member, tile, step));
  }

  // Nothing is ever subtracted, so a large or infinite term cannot spoil the sums before it.
  var teamSum: Term;
  @unroll for (var step = 0; step < VECTORS; step++) {
    let terms = vectors[step];
    let upTo = vec4(terms.x, terms.x + terms.y, terms.x + terms.y + terms.z, combineVector(terms));
    vectors[step] = teamSum + sumBeforeLane(upTo.w) + select(vec4(0, upTo.xyz), upTo, inclusive != 0);
    teamSum += acrossLanes(upTo.w);
  }
  let teams = acrossTeams(member, teamSum);
  let before = sumBeforeTile(tile) + teams.before;

  @unroll for (var step = 0; step < VECTORS; step++) {
    let vector = vectorOf(member, tile, step);
    if (4 * vector < elementCount) {
      result[vector] = before + vectors[step];
    }
  }
}
