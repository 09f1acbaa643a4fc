// Teams that are subgroups, 4 to 128 wide.

#import WORKGROUP_X, workgroupAt from ./grid
#import combine, Combined, TeamMember, Term from ./teams
#expect KEEPS_LARGEST, work

enable subgroups;

var<workgroup> teamCount: atomic<u32>;
var<workgroup> teamTerms: array<Term, WORKGROUP_X / 4>;

fn acrossLanes(term: Term) -> Term {
  if (KEEPS_LARGEST) {
    return subgroupMax(term);
  }
  return subgroupAdd(term);
}

fn sumBeforeLane(term: Term) -> Term {
  return subgroupExclusiveAdd(term);
}

fn acrossTeams(member: TeamMember, term: Term) -> Combined {
  if (member.lane == 0) {
    teamTerms[member.team] = term;
  }
  workgroupBarrier();
  var own: Combined;
  for (var first = 0u; first < WORKGROUP_X / member.width; first += member.width) {
    let team = first + member.lane;
    let other = select(0, teamTerms[team % (WORKGROUP_X / 4)], team * member.width < WORKGROUP_X);
    own = Combined(combine(own.before, select(0, other, team < member.team)), combine(own.total, other));
  }
  return Combined(acrossLanes(own.before), acrossLanes(own.total));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) width: u32,
) {
  // Nothing says which threads share a subgroup, so each subgroup draws its number.
  var team = 0u;
  if (lane == 0) {
    team = atomicAdd(&teamCount, 1);
  }
  work(TeamMember(subgroupBroadcast(team, 0), lane, width), workgroupAt(workgroup).x);
}
