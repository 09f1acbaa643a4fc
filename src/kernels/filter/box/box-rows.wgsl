// A workgroup slides a window along a row. From one pixel to the next the sum gains a value and loses one, so the sums
// are a running total of those changes: each thread has a quad of them, and the workgroup scans a stretch at a time.

#import SOURCE_CHANNELS, sourcePixel, sourceQuad, sourceView from kernel-kit/image/input as source
#import resultStore, resultView from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import Fixed, meanOf, minus, plus, radius, toFixed from ./box-sums
#expect finish, Lanes, ROUNDS, UNBOUNDED

// Two sets, used in turn, so that each round of the scan needs one barrier. They hold only the channels that there are.
var<workgroup> fractions: array<Lanes, 2 * WORKGROUP_X>;
var<workgroup> wholes: array<Lanes, select(1, 2 * WORKGROUP_X, UNBOUNDED)>;

fn publish(index: u32, sum: Fixed) {
  fractions[index] = toLanes(sum.fraction);
  if (UNBOUNDED) {
    wholes[index] = toLanes(vec4u(sum.whole));
  }
}

fn published(index: u32) -> Fixed {
  if (UNBOUNDED) {
    return Fixed(vec4i(fromLanes(wholes[index])), fromLanes(fractions[index]));
  }
  return Fixed(vec4i(), fromLanes(fractions[index]));
}

fn toLanes(values: vec4u) -> Lanes {
  var lanes: Lanes;
  @unroll for (var i = 0; i < SOURCE_CHANNELS; i++) {
    lanes[i] = values[i];
  }
  return lanes;
}

fn fromLanes(lanes: Lanes) -> vec4u {
  return vec4u(lanes[0], lanes[1 % SOURCE_CHANNELS], lanes[2 % SOURCE_CHANNELS], lanes[3 % SOURCE_CHANNELS]);
}

// Four pixels from any x: out of two whole quads, unless the border is near.
fn fourFrom(x: i32, row: u32) -> Quad {
  let column = x - sourceView.origin.x;
  if (column < 0 || column + 8 > sourceView.size.x) {
    let at = vec2i(x, sourceView.origin.y + i32(row));
    return Quad(sourcePixel(at), sourcePixel(at + vec2i(1, 0)), sourcePixel(at + vec2i(2, 0)), sourcePixel(at + vec2i(3, 0)));
  }
  let index = row * sourceView.pitch + u32(column) / 4;
  let left = sourceQuad(index);
  let right = sourceQuad(index + 1);
  switch (column % 4) {
    case 0: { return left; }
    case 1: { return Quad(left[1], left[2], left[3], right[0]); }
    case 2: { return Quad(left[2], left[3], right[0], right[1]); }
    default: { return Quad(left[3], right[0], right[1], right[2]); }
  }
}

// The first window fills from nothing, so pixels before it count as 0.
fn counted(color: vec4f, x: i32) -> Fixed {
  return toFixed(select(vec4f(), color, x >= resultView.origin.x - radius));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = workgroupAt(id).y;
  if (row >= u32(resultView.size.y)) {
    return;
  }
  var carried = Fixed();
  var side = 0u;
  for (var start = -(radius + 1) / 2; start < i32(resultView.pitch); start += WORKGROUP_X) {
    let quad = start + i32(lane);
    let x = resultView.origin.x + 4 * quad;
    var changes = array<Fixed, 4>();
    var total = Fixed();
    if (quad < i32(resultView.pitch)) {
      let entering = fourFrom(x + radius, row);
      let leaving = fourFrom(x - radius - 1, row);
      @unroll for (var i = 0; i < 4; i++) {
        total = plus(total, minus(counted(entering[i], x + radius + i), counted(leaving[i], x - radius - 1 + i)));
        changes[i] = total;
      }
    }

    // Each round adds three totals from further back, and so reaches four times as far.
    @unroll for (var round = 0; round < ROUNDS; round++) {
      side = WORKGROUP_X - side;
      publish(side + lane, total);
      workgroupBarrier();
      @unroll for (var i = 0; i < 3; i++) {
        let back = u32(i + 1) << (2 * u32(round));
        if (lane >= back) {
          total = plus(total, published(side + lane - back));
        }
      }
    }

    let before = plus(carried, minus(total, changes[3]));
    if (quad >= 0 && quad < i32(resultView.pitch)) {
      var pixels = Quad();
      @unroll for (var i = 0; i < 4; i++) {
        pixels[i] = finish(meanOf(plus(before, changes[i])), vec2i(x + i, resultView.origin.y + i32(row)));
      }
      resultStore(vec2u(u32(quad), row), pixels);
    }
    // The last round's four quarters make up the stretch.
    @unroll for (var i = 0; i < 4; i++) {
      carried = plus(carried, published(side + u32(i + 1) * (WORKGROUP_X / 4) - 1));
    }
  }
}
