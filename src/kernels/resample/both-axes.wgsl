// Both axes in one dispatch, so that the picture between them never leaves the chip. A workgroup makes four rows of a
// tile: each thread filters one quad of source columns into workgroup memory, and then they share out the results.

// For each tile: its first quad and their count, in the result and then in the source's buffer.
var<storage, read> tiles: array<vec4u>;
var<uniform> tileCount: u32;

var<workgroup> between: array<vec4f, 16 * WORKGROUP_X>;

// Threads side by side are a quad or more apart. The exclusive or spreads them over the banks.
fn slotOf(column: u32, row: u32) -> u32 {
  return (4 * column + row) ^ (column / 4 % 8);
}

fn filterDown(sweep: u32, sourceQuadX: u32, lane: u32) {
  let span = down_spans[sweep];
  var sums: array<Quad, 4>;
  for (var first = 0; first < span.y; first += LOADS_AT_ONCE) {
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let row = sourceRow(span.x + min(first + i, span.y - 1));
      let quad = sourceQuad(u32(row) * sourceView.pitch + sourceQuadX);
      let weights = down_weightsAt(sweep, first + i);
      @unroll for (var x = 0; x < 4; x++) {
        sums[x] = spread(sums[x], mixable(quad[x]), weights);
      }
    }
  }
  @unroll for (var x = 0; x < 4; x++) {
    @unroll for (var y = 0; y < 4; y++) {
      between[slotOf(4 * lane + u32(x), u32(y))] = vec4f(sums[x][y].rgb, select(sums[x][y].a, 1, OPAQUE));
    }
  }
}

// `left` is the place in the whole picture of the tile's first column.
fn filterAcross(place: vec2u, left: i32) {
  let span = across_spans[place.x];
  var sums: Quad;
  for (var first = 0; first < span.y; first += LOADS_AT_ONCE) {
    @unroll for (var i = 0; i < LOADS_AT_ONCE; i++) {
      let column = span.x - left + min(first + i, span.y - 1);
      sums = spread(sums, between[slotOf(u32(column), place.y % 4)], across_weightsAt(place.x, first + i));
    }
  }
  storeSums(place, sums);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = workgroupAt(id);
  if (group.x >= tileCount || group.y >= down_count) {
    return;
  }
  let tile = tiles[group.x];
  if (lane < tile.w) {
    filterDown(group.y, tile.z + lane, lane);
  }
  workgroupBarrier();

  for (var i = lane; i < 4 * tile.y; i += WORKGROUP_X) {
    let place = vec2u(tile.x + i / 4, 4 * group.y + i % 4);
    if (resultHas(place)) {
      filterAcross(place, sourceView.origin.x + 4 * i32(tile.z));
    }
  }
}
