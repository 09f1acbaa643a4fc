// A separable blur in one dispatch. A workgroup blurs a tile's columns into workgroup memory, then its rows out of it,
// so the picture is read and written once. Along either axis, a thread makes RUN outputs from one sweep of WINDOW loads.

const COLUMNS = TILE_WIDTH + 2 * RADIUS;
// An odd pitch puts the tile's rows in different banks.
const PITCH = COLUMNS + 1;

var<workgroup> tile: array<Stored, RUN * PITCH>;
var<uniform> filterTaps: Taps;

struct Taps {
  // By distance from the centre.
  weights: array<vec4f, WEIGHT_VECTORS>,
}

alias Sums = array<vec4f, RUN>;

// Adds the sweep's load number `tap` to each output that it reaches.
fn spread(sums: ptr<function, Sums>, tap: i32, color: vec4f) {
  @unroll for (var i = 0; i < RUN; i++) {
    let distance = abs(tap - i - RADIUS);
    if (distance <= RADIUS) {
      (*sums)[i] += filterTaps.weights[distance / 4][distance % 4] * color;
    }
  }
}

fn blurColumn(corner: vec2i, lane: u32) {
  let column = sourceColumn(corner.x - RADIUS + i32(lane));
  var sums: Sums;
  @unroll for (var tap = 0; tap < WINDOW; tap++) {
    spread(&sums, tap, weighted(sourceAt(column, sourceRow(corner.y - RADIUS + tap))));
  }
  @unroll for (var row = 0; row < RUN; row++) {
    tile[u32(row) * PITCH + lane] = toStored(sums[row]);
  }
}

fn blurRun(start: u32, place: vec2u) {
  var sums: Sums;
  @unroll for (var tap = 0; tap < WINDOW; tap++) {
    spread(&sums, tap, fromStored(tile[start + u32(tap)]));
  }
  @unroll for (var i = 0; i < RUN_QUADS; i++) {
    let quad = place + vec2u(u32(i), 0);
    if (resultHas(quad)) {
      resultStore(quad, Quad(
        finished(sums[4 * i]),
        finished(sums[4 * i + 1]),
        finished(sums[4 * i + 2]),
        finished(sums[4 * i + 3]),
      ));
    }
  }
}

fn finished(sum: vec4f) -> vec4f {
  return unweighted(sum * (1.0 / STORED_SCALE));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let corner = workgroupAt(id) * vec2u(TILE_WIDTH / 4, RUN);
  // A narrow picture needs only the first columns.
  if (lane < min(COLUMNS, 4 * (resultView.pitch - corner.x) + 2 * RADIUS)) {
    blurColumn(resultPosition(corner), lane);
  }
  workgroupBarrier();

  let row = lane % RUN;
  let x = lane / RUN * RUN;
  let place = corner + vec2u(x / 4, row);
  if (x < TILE_WIDTH && resultHas(place)) {
    blurRun(row * PITCH + x, place);
  }
}
