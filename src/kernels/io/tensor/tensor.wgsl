// Lays some channels of each pixel side by side, scaled and shifted. A "pixel" of the result is just four floats.

var<uniform> lanes: Lanes;

// An entry for each of the `count` values that a source pixel gives.
struct Lanes {
  channels: vec4u,
  scales: vec4f,
  offsets: vec4f,
  count: u32,
}

fn valueAt(index: u32, y: i32) -> f32 {
  let lane = index % lanes.count;
  let color = sourcePixel(vec2i(i32(index / lanes.count), y));
  return color[lanes.channels[lane]] * lanes.scales[lane] + lanes.offsets[lane];
}

fn fourValuesAt(index: u32, y: i32) -> vec4f {
  return vec4f(valueAt(index, y), valueAt(index + 1, y), valueAt(index + 2, y), valueAt(index + 3, y));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let position = resultPosition(place);
  let first = 4 * u32(position.x);
  resultStore(place, Quad(
    fourValuesAt(first, position.y),
    fourValuesAt(first + 4, position.y),
    fourValuesAt(first + 8, position.y),
    fourValuesAt(first + 12, position.y),
  ));
}
