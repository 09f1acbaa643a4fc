// The terms and the means of any image, weighted by alpha. A fraction is in steps of 2^-20.

#import lumaOf from kernel-kit/color/luma
#import sourcePixel, sourceQuad, sourceView from kernel-kit/image/input as source
#import resultPosition, resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import unweighted, weighted from kernel-kit/image/weighting
#import Fixed, radius, Terms from ./box-sums
#expect finish, LARGEST_VALUE, OF_LUMA, UNBOUNDED

alias Means = Quad;

// Floats from 8 to 16 are 2^-20 apart, so adding 8 converts to fixed point.
fn toSteps(values: vec4f) -> vec4u {
  return bitcast<vec4u>(values + 8) - vec4u(bitcast<u32>(8.0f));
}

fn toFixed(color: vec4f) -> Fixed {
  let values = select(weighted(color), vec4f(lumaOf(color.rgb)), OF_LUMA);
  if (!UNBOUNDED) {
    return Fixed(vec4i(), toSteps(values));
  }
  let limited = clamp(values, vec4f(-LARGEST_VALUE), vec4f(LARGEST_VALUE));
  return Fixed(vec4i(floor(limited)), toSteps(fract(limited)));
}

fn termsOf(quad: Quad) -> Terms {
  return Terms(toFixed(quad[0]), toFixed(quad[1]), toFixed(quad[2]), toFixed(quad[3]));
}

fn termsAt(index: u32) -> Terms {
  return termsOf(sourceQuad(index));
}

fn termsFrom(x: i32, row: u32) -> Terms {
  return termsOf(fourFrom(x, row));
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

fn meansOf(sums: Terms, place: vec2u) -> Means {
  let share = 1 / f32(2 * radius + 1);
  var means = Means();
  @unroll for (var i = 0; i < 4; i++) {
    var mean = vec4f(sums[i].fraction) * (share * 0x1p-20);
    if (UNBOUNDED) {
      mean += vec4f(sums[i].whole) * share;
    }
    means[i] = finish(unweighted(mean), resultPosition(place) + vec2i(i, 0));
  }
  return means;
}

fn storeMeans(place: vec2u, means: Means) {
  resultStore(place, means);
}
