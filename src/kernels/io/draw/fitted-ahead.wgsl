// Shows the pixels that fit-ahead.wgsl has made.

#import coveredSize from ./covered

var<storage, read> shown: array<u32>;

fn shownAt(pixel: vec2u) -> vec4f {
  return unpack4x8unorm(shown[pixel.y * coveredSize.x + pixel.x]);
}
