// A separable blur in one dispatch. A workgroup blurs a tile's columns into workgroup memory, then its rows out of it,
// so the picture is read and written once.

#import sourceAt, sourceColumn, sourceRow from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStore, resultView from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import unweighted, weighted from kernel-kit/image/weighting
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import finish from ./finish
#import radius, RUN from ./kernel
#import acrossSweep from ./sweep as across
#import downSweep from ./sweep as down
#expect fromStored, Stored, STORED_SCALE, toStored

// An odd pitch puts the tile's rows in different banks.
const PITCH = WORKGROUP_X - 1;

var<uniform> tileWidth: u32;
var<workgroup> tile: array<Stored, RUN * PITCH>;

fn downTap(start: vec2i, tap: i32) -> vec4f {
  return weighted(sourceAt(start.x, sourceRow(start.y + tap)));
}

fn acrossTap(start: vec2i, tap: i32) -> vec4f {
  return fromStored(tile[start.x + tap]);
}

fn blurColumn(corner: vec2i, lane: u32) {
  let sums = downSweep(vec2i(sourceColumn(corner.x - radius() + i32(lane)), corner.y - radius()));
  @unroll for (var row = 0; row < RUN; row++) {
    tile[u32(row) * PITCH + lane] = toStored(sums[row]);
  }
}

fn blurRun(start: u32, place: vec2u) {
  let sums = acrossSweep(vec2i(i32(start)));
  @unroll for (var i = 0; i < RUN / 4; i++) {
    let at = place + vec2u(u32(i), 0);
    if (resultHas(at)) {
      var quad = Quad();
      @unroll for (var x = 0; x < 4; x++) {
        quad[x] = finish(unweighted(sums[4 * i + x] * (1.0 / STORED_SCALE)), resultPosition(at) + vec2i(x, 0));
      }
      resultStore(at, quad);
    }
  }
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let corner = workgroupAt(id) * vec2u(tileWidth / 4, RUN);
  // A narrow picture needs only the first columns.
  if (lane < min(tileWidth, 4 * (resultView.pitch - corner.x)) + 2 * u32(radius())) {
    blurColumn(resultPosition(corner), lane);
  }
  workgroupBarrier();

  let row = lane % RUN;
  let x = lane / RUN * RUN;
  let place = corner + vec2u(x / 4, row);
  if (x < tileWidth && resultHas(place)) {
    blurRun(row * PITCH + x, place);
  }
}
