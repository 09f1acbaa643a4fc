// Reads an image between its pixels: bilinear, with colour weighted by alpha. It is a template, as input.wgsl is.

#import premultiply, unpremultiply from kernel-kit/image/pixels
#expect imagePixel

fn imageBetween(position: vec2f) -> vec4f {
  // Past this, floats are too far apart to lie between pixels, and neighbours' coordinates could overflow.
  const FURTHEST = vec2f(1 << 24);
  let bounded = clamp(position, -FURTHEST, FURTHEST);
  let corner = vec2i(floor(bounded));
  let share = bounded - floor(bounded);
  let top = imageAcross(corner, share.x);
  return unpremultiply(top + (imageAcross(corner + vec2i(0, 1), share.x) - top) * share.y);
}

fn imageAcross(position: vec2i, share: f32) -> vec4f {
  let left = premultiply(imagePixel(position));
  return left + (premultiply(imagePixel(position + vec2i(1, 0))) - left) * share;
}
