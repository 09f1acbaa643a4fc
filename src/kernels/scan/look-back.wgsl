// The sum before each tile, found while the tiles are being scanned: Decoupled Fallback (Smith, Levien and Owens,
// 2025). A workgroup posts its tile's total, and one of its teams adds up the earlier tiles' posts, a lane for each,
// until it meets a running total. It waits only so long for a missing post, and then sums that tile itself, so no
// workgroup depends on another one ever running.

// A post's state only ever goes up.
const MISSING = 0u;
const OWN_TOTAL = 1u;
const RUNNING_TOTAL = 2u;

// Atomics are relaxed and 32 bits wide, so a sum travels as two halves, each with the state above it.
var<storage, read_write> tileSums: array<array<atomic<u32>, 2>>;
var<uniform> patience: u32;
var<workgroup> sumBefore: u32;

struct Post {
  state: u32,
  sum: u32,
}

fn publish(seat: Seat, tile: u32, post: Post) {
  if (seat.lane < 2) {
    atomicMax(&tileSums[tile][seat.lane], (post.state << 16) | extractBits(post.sum, 16 * seat.lane, 16));
  }
}

fn postOf(tile: u32) -> Post {
  let low = atomicLoad(&tileSums[tile][0]);
  let high = atomicLoad(&tileSums[tile][1]);
  return Post(select(MISSING, low >> 16, low >> 16 == high >> 16), (high << 16) | (low & 0xffff));
}

fn totalOfTile(seat: Seat, tile: u32) -> u32 {
  var own = 0u;
  for (var first = 0u; first < TILE_VECTORS; first += seat.width) {
    own += combineVector(termsAt(tile * TILE_VECTORS + first + seat.lane));
  }
  return subgroupAdd(own);
}

fn lookBack(seat: Seat, tile: u32) -> u32 {
  var sum = 0u;
  var waits = 0u;
  var tilesLeft = tile;
  while (tilesLeft > 0) {
    // Lane 0 has the nearest tile. Lanes that reach past the first tile repeat it, and are not counted.
    let post = postOf(tilesLeft - min(seat.lane + 1, tilesLeft));
    let missing = subgroupMin(select(min(seat.width, tilesLeft), seat.lane, post.state == MISSING));
    let running = subgroupMin(select(seat.width, seat.lane, post.state == RUNNING_TOTAL));
    sum += subgroupAdd(select(0, post.sum, seat.lane < min(missing, running + 1)));
    if (running < missing) {
      break;
    }
    tilesLeft -= missing;
    waits += u32(missing == 0);
    if (missing == 0 && waits > patience) {
      tilesLeft--;
      let total = totalOfTile(seat, tilesLeft);
      publish(seat, tilesLeft, Post(OWN_TOTAL, total));
      sum += total;
    }
  }
  return sum;
}

fn sumBeforeTile(seat: Seat, tile: u32, total: u32) -> u32 {
  if (seat.team == 0) {
    publish(seat, tile, Post(OWN_TOTAL, total));
    let sum = lookBack(seat, tile);
    publish(seat, tile, Post(RUNNING_TOTAL, sum + total));
    if (seat.lane == 0) {
      sumBefore = sum;
    }
  }
  workgroupBarrier();
  return sumBefore;
}
