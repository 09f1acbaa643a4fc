// Teams that are subgroups. WGSL does not promise that a subgroup is full, so each counts the lanes that it has.

#import WORKGROUP_X, workgroupAt from ./grid
#import combine, Combined, TeamMember, Term from ./teams
#expect KEEPS_LARGEST, work

enable subgroups;

// The teams that have drawn their numbers, times ONE_TEAM, plus their threads.
var<workgroup> drawn: atomic<u32>;
const ONE_TEAM = 1u << 16;
var<workgroup> teamTerms: array<Term, WORKGROUP_X>;
// As ballots: the lanes that this subgroup has, and those of them below this thread's.
var<private> ownLanes: vec4u;
var<private> lanesBelow: vec4u;

// A ballot with the bits of the first `count` lanes set.
fn firstLanes(count: u32) -> vec4u {
  let starts = vec4u(0, 32, 64, 96);
  let bits = min(max(vec4u(count), starts) - starts, vec4u(32));
  return select((vec4u(1) << bits) - 1, vec4u(0xffffffff), bits == vec4u(32));
}

fn countLanes(ballot: vec4u) -> u32 {
  return dot(countOneBits(ballot), vec4u(1));
}

// It is known after the first barrier.
fn teamCount() -> u32 {
  return atomicLoad(&drawn) / ONE_TEAM;
}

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
  let count = teamCount();
  var own: Combined;
  for (var first = 0u; first < count; first += member.width) {
    let team = first + member.lane;
    let other = select(0, teamTerms[team % WORKGROUP_X], team < count);
    own = Combined(combine(own.before, select(0, other, team < member.team)), combine(own.total, other));
  }
  return Combined(acrossLanes(own.before), acrossLanes(own.total));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(subgroup_invocation_id) id: u32) {
  ownLanes = subgroupBallot(true);
  lanesBelow = ownLanes & firstLanes(id);
  let lane = countLanes(lanesBelow);
  let width = countLanes(ownLanes);
  // Nothing says which threads share a subgroup, so each subgroup draws its number.
  var before = 0u;
  if (lane == 0) {
    before = atomicAdd(&drawn, ONE_TEAM + width);
  }
  before = subgroupBroadcastFirst(before);
  work(TeamMember(before / ONE_TEAM, before % ONE_TEAM, lane, width), workgroupAt(workgroup).x);
}
