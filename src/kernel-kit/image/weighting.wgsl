// Filters sum premultiplied colour, so that transparent pixels lend none. A filter of several passes premultiplies in
// its first and divides in its last. Where the result is opaque, the compiler drops the fourth channel's arithmetic.

#import premultiply, unpremultiply from ./pixels
#expect OPAQUE, PREMULTIPLIES, UNPREMULTIPLIES

fn weighted(color: vec4f) -> vec4f {
  if (PREMULTIPLIES && !OPAQUE) {
    return premultiply(color);
  }
  return color;
}

fn unweighted(sum: vec4f) -> vec4f {
  if (OPAQUE) {
    return vec4f(sum.rgb, 1);
  }
  if (UNPREMULTIPLIES) {
    return unpremultiply(sum);
  }
  return sum;
}
