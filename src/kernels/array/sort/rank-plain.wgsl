// A squad is 32 threads in a row. They find which of them hold the same digit by each setting its bit in that digit's
// word.

#import RADIX from abi
#import TeamMember, threadOf from kernel-kit/workgroup/teams
#import tallies from ./scatter
#expect SQUADS

const SQUAD_WIDTH = 32;

var<workgroup> holders: array<array<atomic<u32>, RADIX>, SQUADS>;

fn squadOf(member: TeamMember) -> TeamMember {
  let lane = threadOf(member) % SQUAD_WIDTH;
  return TeamMember(threadOf(member) / SQUAD_WIDTH, threadOf(member) - lane, lane, SQUAD_WIDTH);
}

fn squadCount() -> u32 {
  return SQUADS;
}

// How many keys with this digit the squad has met before this one.
fn rankInSquad(squad: TeamMember, digit: u32) -> u32 {
  let ownBit = 1u << squad.lane;
  atomicXor(&holders[squad.team][digit], ownBit);
  workgroupBarrier();
  let peers = atomicLoad(&holders[squad.team][digit]);
  let earlier = atomicLoad(&tallies[squad.team][digit]);
  workgroupBarrier();
  let peersBelow = countOneBits(peers & (ownBit - 1));
  if (peersBelow == 0) {
    // Flipping bits commutes, so the next call may set its own before these are cleared.
    atomicXor(&holders[squad.team][digit], peers);
    atomicStore(&tallies[squad.team][digit], earlier + countOneBits(peers));
  }
  return earlier + peersBelow;
}
