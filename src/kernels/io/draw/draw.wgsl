// Fills a canvas: its covered part with `shownAt`, and the rest with nothing.

#import corner from kernel-kit/image/cover
#import coveredOrigin, coveredSize from ./covered
#expect shownAt

@fragment
fn main(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
  // Before the origin this wraps round, so one comparison covers both sides.
  let pixel = vec2u(fragment.xy) - coveredOrigin;
  if (any(pixel >= coveredSize)) {
    return vec4f();
  }
  return shownAt(pixel);
}
