// Slides a window down the source's columns and writes its means as rows, so running it twice does both axes with
// coalesced reads. The running sum is in fixed point: what leaves the window cancels exactly, so nothing drifts, and
// the result does not depend on where a thread or a tile starts.

var<uniform> window: Window;

struct Window {
  radius: i32,
  // How many quads of a result row one thread makes.
  quads: u32,
}

// `fraction` is in steps of 2^-20. Only f32 pictures, which can leave 0..1, have a whole part.
struct Fixed {
  whole: vec4i,
  fraction: vec4u,
}

// Floats from 8 to 16 are 2^-20 apart, so adding 8 converts to fixed point.
fn toSteps(values: vec4f) -> vec4u {
  return bitcast<vec4u>(values + 8) - vec4u(bitcast<u32>(8.0f));
}

fn sampleAt(column: i32, y: i32) -> Fixed {
  let color = weighted(sourceAt(column, sourceRow(y)));
  if (!UNBOUNDED) {
    return Fixed(vec4i(), toSteps(color));
  }
  let limited = clamp(color, vec4f(-LARGEST_VALUE), vec4f(LARGEST_VALUE));
  return Fixed(vec4i(floor(limited)), toSteps(fract(limited)));
}

// Moves the window to the row `y`, and gives its mean.
fn slide(sum: ptr<function, Fixed>, column: i32, y: i32) -> vec4f {
  let entering = sampleAt(column, y + window.radius);
  let leaving = sampleAt(column, y - window.radius);
  let whole = (*sum).whole + entering.whole;
  let fraction = (*sum).fraction + entering.fraction;
  *sum = Fixed(whole - leaving.whole, fraction - leaving.fraction);

  let share = 1 / f32(2 * window.radius + 1);
  var mean = vec4f(fraction) * (share * 0x1p-20);
  if (UNBOUNDED) {
    mean += vec4f(whole) * share;
  }
  return unweighted(mean);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id).yx * vec2u(window.quads, 1);
  if (!resultHas(first)) {
    return;
  }
  let start = resultPosition(first).yx;
  let column = sourceColumn(start.x);
  var sum: Fixed;
  for (var y = start.y - window.radius; y < start.y + window.radius; y++) {
    let entering = sampleAt(column, y);
    sum = Fixed(sum.whole + entering.whole, sum.fraction + entering.fraction);
  }

  let count = min(window.quads, resultView.pitch - first.x);
  for (var i = 0u; i < count; i++) {
    let y = start.y + 4 * i32(i);
    let means = Quad(
      slide(&sum, column, y),
      slide(&sum, column, y + 1),
      slide(&sum, column, y + 2),
      slide(&sum, column, y + 3),
    );
    resultStore(first + vec2u(i, 0), means);
  }
}
