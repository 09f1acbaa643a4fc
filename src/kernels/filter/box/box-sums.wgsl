// Running sums in fixed point. What leaves a window cancels exactly, so nothing drifts, and the result does not depend
// on where a thread or a tile starts.

#import unweighted, weighted from kernel-kit/image/weighting
#expect LARGEST_VALUE, UNBOUNDED

var<uniform> radius: i32;

// `fraction` is in steps of 2^-20. Only f32 pictures, which can leave 0..1, have a whole part.
struct Fixed {
  whole: vec4i,
  fraction: vec4u,
}

// Floats from 8 to 16 are 2^-20 apart, so adding 8 converts to fixed point.
fn toSteps(values: vec4f) -> vec4u {
  return bitcast<vec4u>(values + 8) - vec4u(bitcast<u32>(8.0f));
}

fn toFixed(color: vec4f) -> Fixed {
  if (!UNBOUNDED) {
    return Fixed(vec4i(), toSteps(weighted(color)));
  }
  let limited = clamp(weighted(color), vec4f(-LARGEST_VALUE), vec4f(LARGEST_VALUE));
  return Fixed(vec4i(floor(limited)), toSteps(fract(limited)));
}

fn plus(a: Fixed, b: Fixed) -> Fixed {
  return Fixed(a.whole + b.whole, a.fraction + b.fraction);
}

fn minus(a: Fixed, b: Fixed) -> Fixed {
  return Fixed(a.whole - b.whole, a.fraction - b.fraction);
}

fn meanOf(sum: Fixed) -> vec4f {
  let share = 1 / f32(2 * radius + 1);
  var mean = vec4f(sum.fraction) * (share * 0x1p-20);
  if (UNBOUNDED) {
    mean += vec4f(sum.whole) * share;
  }
  return unweighted(mean);
}
