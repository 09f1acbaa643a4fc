// A squad is a subgroup. Its lanes find which of them hold the same digit by a ballot on each bit.

#import DIGIT_BITS from abi
#import TeamMember from kernel-kit/workgroup/teams
#import tallies from ./scatter
#expect WIDEST_SUBGROUP

fn squadOf(member: TeamMember) -> TeamMember {
  return member;
}

// A ballot with the bits of the first `count` lanes set.
fn firstLanes(count: u32) -> vec4u {
  let starts = vec4u(0, 32, 64, 96);
  let bits = min(max(vec4u(count), starts) - starts, vec4u(32));
  let lanes = select((vec4u(1) << bits) - 1, vec4u(0xffffffff), bits == vec4u(32));
  // Words that no subgroup of this device reaches are constant, and drop out of the code.
  return select(vec4u(), lanes, starts < vec4u(WIDEST_SUBGROUP));
}

fn countLanes(ballot: vec4u) -> u32 {
  return dot(countOneBits(ballot), vec4u(1));
}

fn lowestLane(ballot: vec4u) -> u32 {
  // firstTrailingBit would say it more plainly, but Dawn spells that out in a dozen instructions.
  let lanes = countOneBits(~ballot & (ballot - 1)) + vec4u(0, 32, 64, 96);
  return select(select(select(lanes.w, lanes.z, ballot.z != 0), lanes.y, ballot.y != 0), lanes.x, ballot.x != 0);
}

// How many keys with this digit the squad has met before this one.
fn rankInSquad(squad: TeamMember, digit: u32) -> u32 {
  var peers = firstLanes(squad.width);
  @unroll for (var bit = 0; bit < DIGIT_BITS; bit++) {
    let isSet = (digit & (1u << u32(bit))) != 0;
    peers &= subgroupBallot(isSet) ^ vec4u(select(0xffffffffu, 0u, isSet));
  }
  let peersBelow = countLanes(peers & firstLanes(squad.lane));
  var earlier = 0u;
  if (peersBelow == 0) {
    earlier = atomicAdd(&tallies[squad.team][digit], countLanes(peers));
  }
  return subgroupShuffle(earlier, lowestLane(peers)) + peersBelow;
}
