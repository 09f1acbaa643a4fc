// A squad is a subgroup. Its lanes find which of them hold the same digit by a ballot on each bit.

#import DIGIT_BITS from abi
#import TeamMember from kernel-kit/workgroup/teams
#import countLanes, firstLanes, lanesBelow, ownLanes, teamCount from kernel-kit/workgroup/teams-subgroups
#import tallies from ./scatter
#expect WIDEST_SUBGROUP

fn squadOf(member: TeamMember) -> TeamMember {
  return member;
}

fn squadCount() -> u32 {
  return teamCount();
}

fn lowestLane(ballot: vec4u) -> u32 {
  // firstTrailingBit would say it more plainly, but Dawn spells that out in a dozen instructions.
  let lanes = countOneBits(~ballot & (ballot - 1)) + vec4u(0, 32, 64, 96);
  return select(select(select(lanes.w, lanes.z, ballot.z != 0), lanes.y, ballot.y != 0), lanes.x, ballot.x != 0);
}

// How many keys with this digit the squad has met before this one.
fn rankInSquad(squad: TeamMember, digit: u32) -> u32 {
  // Words that no subgroup of this device reaches are constant, and drop out of the code.
  var peers = ownLanes & firstLanes(WIDEST_SUBGROUP);
  @unroll for (var bit = 0; bit < DIGIT_BITS; bit++) {
    let isSet = (digit & (1u << u32(bit))) != 0;
    peers &= subgroupBallot(isSet) ^ vec4u(select(0xffffffffu, 0u, isSet));
  }
  let peersBelow = countLanes(peers & lanesBelow);
  var earlier = 0u;
  if (peersBelow == 0) {
    earlier = atomicAdd(&tallies[squad.team][digit], countLanes(peers));
  }
  return subgroupShuffle(earlier, lowestLane(peers)) + peersBelow;
}
