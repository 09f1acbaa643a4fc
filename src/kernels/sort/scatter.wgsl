// Each workgroup moves one tile's keys, and their values, to their places in the order of one digit. The tile is
// ordered in workgroup memory first, so that the keys with one digit are written side by side.
//
// Threads rank their keys in squads, which the piece that gives `squadOf` and `rankInSquad` forms.

var<storage, read> keys: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read> runStarts: array<u32>;
var<storage, read> earlierInRun: array<array<u32, RADIX>>;
var<storage, read_write> sortedKeys: array<u32>;
var<storage, read_write> sortedValues: array<u32>;
var<uniform> writesKeys: u32;

// How many keys with each digit a squad has met, and later where in the tile the first of them goes.
var<workgroup> tallies: array<array<atomic<u32>, RADIX>, SQUADS>;
var<workgroup> ordered: array<u32, TILE_LENGTH>;
// From a place in the ordered tile to one in the result, by digit.
var<workgroup> displacements: array<u32, RADIX>;
var<workgroup> disorderSeen: atomic<u32>;
var<workgroup> isInOrder: bool;

var<private> ownKeys: array<u32, STEPS>;
var<private> ownPlaces: array<u32, STEPS>;
// Where the tile's first key goes, for each of this thread's digits.
var<private> digitStarts: array<u32, DIGITS_PER_THREAD>;

fn turnTalliesIntoPlaces(seat: Seat) {
  var counts: array<array<u32, SQUADS>, DIGITS_PER_THREAD>;
  var own = 0u;
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      counts[i][squad] = atomicLoad(&tallies[squad][ownDigit(threadOf(seat), i)]);
      own += counts[i][squad];
    }
  }
  var place = sumBeforeLane(own) + acrossTeams(seat, acrossLanes(own)).before;
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    let digit = ownDigit(threadOf(seat), i);
    displacements[digit] = digitStarts[i] - place;
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      atomicStore(&tallies[squad][digit], place);
      place += counts[i][squad];
    }
  }
}

// `ownPlaces` holds ranks before, and places in `ordered` after.
fn orderByRanks(seat: Seat) {
  workgroupBarrier();
  turnTalliesIntoPlaces(seat);
  workgroupBarrier();
  @unroll for (var step = 0; step < STEPS; step++) {
    ownPlaces[step] += atomicLoad(&tallies[squadOf(seat).team][digitOf(ownKeys[step])]);
  }
  @unroll for (var step = 0; step < STEPS; step++) {
    ordered[ownPlaces[step]] = ownKeys[step];
  }
  workgroupBarrier();
}

fn orderStably(seat: Seat) {
  @unroll for (var step = 0; step < STEPS; step++) {
    ownPlaces[step] = rankInSquad(squadOf(seat), digitOf(ownKeys[step]));
  }
  orderByRanks(seat);
}

// Most cards serve a squad's atomics in the order of its lanes, which ranks keys at a fraction of the cost. Nothing
// promises that, so the outcome is checked: keys alone are in place if they ascend in the digits sorted so far.
fn tryOrderingQuickly(seat: Seat) -> bool {
  @unroll for (var step = 0; step < STEPS; step++) {
    ownPlaces[step] = atomicAdd(&tallies[squadOf(seat).team][digitOf(ownKeys[step])], 1);
  }
  orderByRanks(seat);
  if (digitShift == 0) {
    return true;
  }
  let unsortedBits = 32 - DIGIT_BITS - digitShift;
  var ascends = true;
  @unroll for (var step = 0; step < STEPS; step++) {
    let place = placeOf(seat, step);
    ascends &= (keyOf(ordered[max(place, 1) - 1]) << unsortedBits) <= (keyOf(ordered[place]) << unsortedBits);
  }
  if (!ascends) {
    atomicStore(&disorderSeen, 1);
  }
  workgroupBarrier();
  if (threadOf(seat) == 0) {
    isInOrder = atomicLoad(&disorderSeen) == 0;
  }
  if (workgroupUniformLoad(&isInOrder)) {
    return true;
  }
  for (var i = threadOf(seat); i < SQUADS * RADIX; i += WORKGROUP_X) {
    atomicStore(&tallies[i / RADIX][i % RADIX], 0);
  }
  workgroupBarrier();
  return false;
}

fn placeOf(seat: Seat, step: i32) -> u32 {
  return u32(step) * WORKGROUP_X + threadOf(seat);
}

fn work(seat: Seat, tile: u32) {
  let start = tile * TILE_LENGTH;
  if (start >= elementCount) {
    return;
  }
  let count = elementCount - start;
  // A short tile is filled up with keys that come last, and are not written.
  @unroll for (var step = 0; step < STEPS; step++) {
    let item = itemOf(squadOf(seat), step, STEPS);
    ownKeys[step] = select(elementOf(LAST_KEY), keys[min(start + item, arrayLength(&keys) - 1)], item < count);
  }
  @unroll for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    let digit = ownDigit(threadOf(seat), i);
    digitStarts[i] = runStarts[digit * runCount + tile / tilesPerRun] + earlierInRun[tile][digit];
  }

  if (HAS_VALUES || count < TILE_LENGTH || !tryOrderingQuickly(seat)) {
    orderStably(seat);
  }

  var destinations: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    ownKeys[step] = ordered[placeOf(seat, step)];
    destinations[step] = displacements[digitOf(ownKeys[step])] + placeOf(seat, step);
  }
  @unroll for (var step = 0; step < STEPS; step++) {
    if (placeOf(seat, step) < count && (!HAS_VALUES || writesKeys != 0)) {
      sortedKeys[destinations[step]] = ownKeys[step];
    }
  }

  if (HAS_VALUES) {
    workgroupBarrier();
    @unroll for (var step = 0; step < STEPS; step++) {
      ordered[ownPlaces[step]] = values[min(start + itemOf(squadOf(seat), step, STEPS), arrayLength(&values) - 1)];
    }
    workgroupBarrier();
    @unroll for (var step = 0; step < STEPS; step++) {
      if (placeOf(seat, step) < count) {
        sortedValues[destinations[step]] = ordered[placeOf(seat, step)];
      }
    }
  }
}
