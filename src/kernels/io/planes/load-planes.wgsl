// From a pixel's luma to its colour. Its chroma is interpolated in whole numbers, as the CPU's is.

#import AffineRows, PlaneSampling from abi
#import blueSample, blueView from kernel-kit/image/input as blue
#import redSample, redView from kernel-kit/image/input as red

var<uniform> sampling: PlaneSampling;
var<uniform> rows: AffineRows;

// Cb and Cr. Where they share a plane, it is bound twice, and Cr is the second of each pair.
fn chromaAt(site: vec2i) -> vec2u {
  let inPlane = clamp(site, vec2i(), sampling.last) * vec2i(sampling.step, 1) - blueView.origin;
  let index = u32(inPlane.y) * 4 * blueView.pitch + u32(inPlane.x);
  let samples = vec2u(blueSample(index), redSample(index + u32(sampling.step) - 1));
  return min(samples >> vec2u(sampling.lowBits), vec2u(sampling.top));
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  // The pixel's place among the chroma samples, in quarters.
  let place = (4 * position - 2 * vec2i(sampling.isCentered, sampling.shift.y)) >> vec2u(sampling.shift);
  let site = place >> vec2u(2);
  let far = vec2u(place & vec2i(3));
  let near = 4 - far;
  let above = near.x * chromaAt(site) + far.x * chromaAt(site + vec2i(1, 0));
  let below = near.x * chromaAt(site + vec2i(0, 1)) + far.x * chromaAt(site + 1);
  let levels = vec4f(color.r, vec2f(near.y * above + far.y * below), 1);
  return vec4f(levels * mat3x4f(rows.first, rows.second, rows.third), 1);
}
