// Between the stored form of a pixel and the form in which it is summed.

#import toEncoded, toLinear from kernel-kit/color/srgb
#import unweighted, weighted from kernel-kit/image/weighting
#expect LINEAR, PREMULTIPLIES, UNPREMULTIPLIES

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
