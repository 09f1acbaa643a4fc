// Between the stored form of a pixel and the form in which it is summed.

fn mixable(color: vec4f) -> vec4f {
  if (LINEAR && PREMULTIPLIES) {
    return weighted(vec4f(toLinear(color.rgb), color.a));
  }
  return weighted(color);
}

fn storable(sum: vec4f) -> vec4f {
  let color = unweighted(sum);
  if (LINEAR && UNPREMULTIPLIES) {
    return vec4f(toEncoded(color.rgb), color.a);
  }
  return color;
}

fn storeSums(place: vec2u, sums: Quad) {
  resultStore(place, Quad(storable(sums[0]), storable(sums[1]), storable(sums[2]), storable(sums[3])));
}

// Adds one load to four outputs. A tile may be made by either shader, and `fma` has both round alike.
fn spread(sums: Quad, color: vec4f, weights: vec4f) -> Quad {
  return Quad(
    fma(color, weights.xxxx, sums[0]),
    fma(color, weights.yyyy, sums[1]),
    fma(color, weights.zzzz, sums[2]),
    fma(color, weights.wwww, sums[3]),
  );
}
