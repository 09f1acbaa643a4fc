// A float near 8,000 is good to a thousandth of a pixel, which deep pictures would show. So floats only estimate the
// quotient X / W. The remainder X − estimate × W is then worked out in integers, which may wrap round on the way
// since the answer is small, with floats for what the integers leave out.

#expect FURTHEST

var<uniform> mapping: Mapping;

// The rows for X, Y and W: as floats, and again as a whole number modulo 2^32 and the rest.
struct Mapping {
  rough: array<vec4f, 3>,
  whole: array<vec4i, 3>,
  rest: array<vec4f, 3>,
}

struct Position {
  pixel: vec2i,
  // From 0 to 1, past that pixel's centre.
  fraction: vec2f,
}

fn sourcePositionOf(pixel: vec2i) -> Position {
  let p = vec4i(pixel, 1, 0);
  let f = vec4f(p);
  let rough = vec2f(dot(mapping.rough[0], f), dot(mapping.rough[1], f));
  let whole = vec2i(dot(mapping.whole[0], p), dot(mapping.whole[1], p));
  let rest = vec2f(dot(mapping.rest[0], f), dot(mapping.rest[1], f));
  let carried = round(dot(mapping.rest[2], f));
  let restW = dot(mapping.rest[2], f) - carried;
  let wholeW = dot(mapping.whole[2], p) + i32(carried);
  let w = f32(wholeW) + restW;
  if (w == 0) {
    return Position(vec2i(-FURTHEST), vec2f());
  }

  let estimate = clamp(floor(rough / w), vec2f(-FURTHEST), vec2f(FURTHEST));
  let remainder = vec2f(whole - vec2i(estimate) * wholeW) + (rest - estimate * restW);
  let offset = select(vec2f(), remainder / w, abs(estimate) < vec2f(FURTHEST));
  return Position(vec2i(estimate + floor(offset)), offset - floor(offset));
}
