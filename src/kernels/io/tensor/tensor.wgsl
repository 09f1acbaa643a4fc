// Lays some channels of each pixel side by side, scaled and shifted.

#import main from kernel-kit/image/each-pixel
#import sourcePixel from kernel-kit/image/input as source

var<uniform> lanes: Lanes;

// An entry for each of the `count` values that a source pixel gives.
struct Lanes {
  channels: vec4u,
  scales: vec4f,
  offsets: vec4f,
  count: u32,
}

fn pixelAt(position: vec2i) -> vec4f {
  let lane = u32(position.x) % lanes.count;
  let color = sourcePixel(vec2i(i32(u32(position.x) / lanes.count), position.y));
  return vec4f(color[lanes.channels[lane]] * lanes.scales[lane] + lanes.offsets[lane]);
}
