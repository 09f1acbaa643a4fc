// Each workgroup reduces one tile to one element. Run again on those, it makes a tree, so float sums stay accurate.

#import combine, combineVector, TeamMember, Term, threadOf from kernel-kit/workgroup/teams
#import elementOfTerm, termsAt, vectorOf from ./terms
#expect acrossLanes, acrossTeams, VECTORS

var<storage, read_write> totals: array<atomic<u32>>;
// Integer sums come out the same in any order, so they need no tree: every tile adds to one total.
var<uniform> addsToOneTotal: u32;
var<uniform> tileCount: u32;

fn work(member: TeamMember, workgroup: u32) {
  if (workgroup >= tileCount) {
    return;
  }
  // From the last tile back, so that a scan which follows finds the first ones still in the cache.
  let tile = tileCount - 1 - workgroup;
  var own: Term;
  @unroll for (var step = 0; step < VECTORS; step++) {
    own = combine(own, combineVector(termsAt(vectorOf(member, tile, step))));
  }
  let total = acrossTeams(member, acrossLanes(own)).total;
  if (threadOf(member) != 0) {
    return;
  }
  if (addsToOneTotal != 0) {
    atomicAdd(&totals[0], elementOfTerm(total));
  } else {
    atomicStore(&totals[tile], elementOfTerm(total));
  }
}
