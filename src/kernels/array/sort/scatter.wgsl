// Each workgroup moves one tile's keys, and their values, to their places in the order of one digit. The tile is
// ordered in workgroup memory first, so that the keys with one digit are written side by side.
//
// Threads rank their keys in squads, which the piece that gives `squadOf`, `squadCount` and `rankInSquad` forms.

#import RADIX from abi
#import elementOf, LAST_KEY from kernel-kit/array/elements
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import itemOf, TeamMember, threadOf from kernel-kit/workgroup/teams
#import digitOf, DIGITS_PER_THREAD, elementCount, ownDigit, TILE_LENGTH, tilesPerRun from ./digits
#expect acrossLanes, acrossTeams, HAS_VALUES, rankInSquad, squadCount, squadOf, SQUADS, STEPS, sumBeforeLane

var<storage, read> keys: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read> runPlaces: array<array<u32, RADIX>>;
var<storage, read> earlierInRun: array<array<u32, RADIX>>;
var<storage, read_write> sortedKeys: array<u32>;
var<storage, read_write> sortedValues: array<u32>;
var<uniform> writesKeys: u32;

// How many keys with each digit a squad has met, and later where in the tile the first of them goes.
var<workgroup> tallies: array<array<atomic<u32>, RADIX>, SQUADS>;
var<workgroup> ordered: array<u32, TILE_LENGTH>;
// From a place in the ordered tile to one in the result, by digit.
var<workgroup> displacements: array<u32, RADIX>;

// `starts` says where the tile's first key goes, for each of this thread's digits.
fn turnTalliesIntoPlaces(member: TeamMember, starts: array<u32, DIGITS_PER_THREAD>) {
  var counts: array<array<u32, SQUADS>, DIGITS_PER_THREAD>;
  var own = 0u;
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      counts[i][squad] = atomicLoad(&tallies[squad][ownDigit(threadOf(member), i)]);
      own += counts[i][squad];
    }
  }
  var place = sumBeforeLane(own) + acrossTeams(member, acrossLanes(own)).before;
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    let digit = ownDigit(threadOf(member), i);
    displacements[digit] = starts[i] - place;
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      atomicStore(&tallies[squad][digit], place);
      place += counts[i][squad];
    }
  }
}

fn placeOf(member: TeamMember, step: i32) -> u32 {
  return u32(step) * WORKGROUP_X + threadOf(member);
}

// For subgroups that have so few lanes that there are more squads than tallies. Each key counts the earlier ones itself.
fn moveKeysSlowly(thread: u32, tile: u32) {
  let start = tile * TILE_LENGTH;
  for (var at = start + thread; at < min(start + TILE_LENGTH, elementCount); at += WORKGROUP_X) {
    let digit = digitOf(keys[at]);
    var place = runPlaces[tile / tilesPerRun][digit] + earlierInRun[tile][digit];
    for (var earlier = start; earlier < at; earlier++) {
      place += u32(digitOf(keys[earlier]) == digit);
    }
    if (!HAS_VALUES || writesKeys != 0) {
      sortedKeys[place] = keys[at];
    }
    if (HAS_VALUES) {
      sortedValues[place] = values[at];
    }
  }
}

fn work(member: TeamMember, tile: u32) {
  let start = tile * TILE_LENGTH;
  if (start >= elementCount) {
    return;
  }
  let count = elementCount - start;
  let squad = squadOf(member);
  var ownKeys: array<u32, STEPS>;
  // A short tile is filled up with keys that come last, and are not written.
  @unroll for (var step = 0; step < STEPS; step++) {
    let item = itemOf(squad, step, STEPS);
    ownKeys[step] = select(elementOf(LAST_KEY), keys[min(start + item, arrayLength(&keys) - 1)], item < count);
  }
  var starts: array<u32, DIGITS_PER_THREAD>;
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    let digit = ownDigit(threadOf(member), i);
    starts[i] = runPlaces[tile / tilesPerRun][digit] + earlierInRun[tile][digit];
  }

  var ownPlaces: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    ownPlaces[step] = rankInSquad(squad, digitOf(ownKeys[step]));
  }
  workgroupBarrier();
  turnTalliesIntoPlaces(member, starts);
  workgroupBarrier();
  @unroll for (var step = 0; step < STEPS; step++) {
    ownPlaces[step] += atomicLoad(&tallies[squad.team][digitOf(ownKeys[step])]);
  }
  @unroll for (var step = 0; step < STEPS; step++) {
    ordered[ownPlaces[step]] = ownKeys[step];
  }
  workgroupBarrier();

  let hadTallies = squadCount() <= SQUADS;
  let written = select(0, count, hadTallies);
  var destinations: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    ownKeys[step] = ordered[placeOf(member, step)];
    destinations[step] = displacements[digitOf(ownKeys[step])] + placeOf(member, step);
  }
  @unroll for (var step = 0; step < STEPS; step++) {
    if (placeOf(member, step) < written && (!HAS_VALUES || writesKeys != 0)) {
      sortedKeys[destinations[step]] = ownKeys[step];
    }
  }

  if (HAS_VALUES) {
    workgroupBarrier();
    @unroll for (var step = 0; step < STEPS; step++) {
      ordered[ownPlaces[step]] = values[min(start + itemOf(squad, step, STEPS), arrayLength(&values) - 1)];
    }
    workgroupBarrier();
    @unroll for (var step = 0; step < STEPS; step++) {
      if (placeOf(member, step) < written) {
        sortedValues[destinations[step]] = ordered[placeOf(member, step)];
      }
    }
  }
  if (!hadTallies) {
    moveKeysSlowly(threadOf(member), tile);
  }
}
