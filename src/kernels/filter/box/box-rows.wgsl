// A workgroup slides a window along a row. From one pixel to the next the sum gains a value and loses one, so the sums
// are a running total of those changes: each thread has a quad of them, and the workgroup scans a stretch at a time.

#import resultView from kernel-kit/image/output as result
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import Fixed, minus, plus, radius, Terms from ./box-sums
#expect LANES, Lanes, meansOf, ROUNDS, storeMeans, termsFrom, UNBOUNDED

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
  @unroll for (var i = 0; i < LANES; i++) {
    lanes[i] = values[i];
  }
  return lanes;
}

fn fromLanes(lanes: Lanes) -> vec4u {
  return vec4u(lanes[0], lanes[1 % LANES], lanes[2 % LANES], lanes[3 % LANES]);
}

// The first window fills from nothing, so pixels before it count as 0.
fn counted(term: Fixed, x: i32) -> Fixed {
  let counts = x >= resultView.origin.x - radius;
  return Fixed(select(vec4i(), term.whole, counts), select(vec4u(), term.fraction, counts));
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
    var changes = Terms();
    var total = Fixed();
    if (quad < i32(resultView.pitch)) {
      let entering = termsFrom(x + radius, row);
      let leaving = termsFrom(x - radius - 1, row);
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
      @unroll for (var i = 0; i < 4; i++) {
        changes[i] = plus(before, changes[i]);
      }
      let place = vec2u(u32(quad), row);
      storeMeans(place, meansOf(changes, place));
    }
    // The last round's four quarters make up the stretch.
    @unroll for (var i = 0; i < 4; i++) {
      carried = plus(carried, published(side + u32(i + 1) * (WORKGROUP_X / 4) - 1));
    }
  }
}
