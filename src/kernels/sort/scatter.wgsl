// Moves each key of a run, and its value, to its place in the order of one digit. A tile is ordered in workgroup
// memory first, so that the keys with one digit are written side by side.
//
// Threads rank their keys in squads, which the piece that gives `squadOf` and `rankInSquad` forms.

const DIGITS_PER_THREAD = RADIX / WORKGROUP_X;

var<storage, read> keys: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read> runStarts: array<u32>;
var<storage, read_write> sortedKeys: array<u32>;
var<storage, read_write> sortedValues: array<u32>;
var<uniform> writesKeys: u32;

// How many keys with each digit a squad has met, and later where in the tile the first of them goes.
var<workgroup> tallies: array<array<atomic<u32>, RADIX>, SQUADS>;
var<workgroup> ordered: array<u32, TILE_LENGTH>;
// From a place in the ordered tile to one in the result, by digit.
var<workgroup> displacements: array<u32, RADIX>;

// Where the run's next key goes, for each of the digits that this thread looks after.
var<private> nextPlaces: array<u32, DIGITS_PER_THREAD>;

fn ownDigit(seat: Seat, index: i32) -> u32 {
  return threadOf(seat) * DIGITS_PER_THREAD + u32(index);
}

fn turnTalliesIntoPlaces(seat: Seat) {
  var counts: array<array<u32, SQUADS>, DIGITS_PER_THREAD>;
  var own = 0u;
  for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      counts[i][squad] = atomicLoad(&tallies[squad][ownDigit(seat, i)]);
      own += counts[i][squad];
    }
  }
  var place = sumBeforeLane(own) + acrossTeams(seat, acrossLanes(own)).before;
  for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    let displacement = nextPlaces[i] - place;
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      atomicStore(&tallies[squad][ownDigit(seat, i)], place);
      place += counts[i][squad];
    }
    displacements[ownDigit(seat, i)] = displacement;
    nextPlaces[i] = displacement + place;
  }
}

fn clearTallies(seat: Seat) {
  for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    @unroll for (var squad = 0; squad < SQUADS; squad++) {
      atomicStore(&tallies[squad][ownDigit(seat, i)], 0);
    }
  }
}

fn scatterTile(seat: Seat, start: u32, count: u32) {
  let squad = squadOf(seat);
  // A short tile is filled up with keys that come last, and are not written.
  var own: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    let item = itemOf(squad, step, STEPS);
    own[step] = select(elementOf(LAST_KEY), keys[start + min(item, count - 1)], item < count);
  }
  var places: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    places[step] = rankInSquad(squad, digitOf(own[step]));
  }
  workgroupBarrier();
  turnTalliesIntoPlaces(seat);
  workgroupBarrier();
  @unroll for (var step = 0; step < STEPS; step++) {
    places[step] += atomicLoad(&tallies[squad.team][digitOf(own[step])]);
    ordered[places[step]] = own[step];
  }
  workgroupBarrier();
  clearTallies(seat);

  var destinations: array<u32, STEPS>;
  @unroll for (var step = 0; step < STEPS; step++) {
    let place = u32(step) * WORKGROUP_X + threadOf(seat);
    let key = ordered[place];
    destinations[step] = displacements[digitOf(key)] + place;
    if (place < count && (!HAS_VALUES || writesKeys != 0)) {
      sortedKeys[destinations[step]] = key;
    }
  }
  workgroupBarrier();

  if (HAS_VALUES) {
    @unroll for (var step = 0; step < STEPS; step++) {
      ordered[places[step]] = values[start + min(itemOf(squad, step, STEPS), count - 1)];
    }
    workgroupBarrier();
    @unroll for (var step = 0; step < STEPS; step++) {
      let place = u32(step) * WORKGROUP_X + threadOf(seat);
      if (place < count) {
        sortedValues[destinations[step]] = ordered[place];
      }
    }
  }
}

fn work(seat: Seat, index: u32) {
  for (var i = 0; i < DIGITS_PER_THREAD; i++) {
    nextPlaces[i] = runStarts[ownDigit(seat, i) * runCount + index];
  }
  let run = runAt(index);
  for (var start = run.start; start < run.end; start += TILE_LENGTH) {
    scatterTile(seat, start, min(TILE_LENGTH, run.end - start));
  }
}
