// Turns bits into black and white bytes.

#import bitsSample, bitsView from kernel-kit/image/input as bits
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

var<uniform> inverts: u32;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let first = vec2u(resultPosition(place) - bitsView.origin * vec2i(32, 1));
  let row = 4 * first.y * bitsView.pitch;
  // A tile may start anywhere, so a quad may lie in two words.
  let xs = first.x + vec4u(0, 1, 2, 3);
  let words = select(vec4u(bitsSample(row + xs.w / 32)), vec4u(bitsSample(row + xs.x / 32)), xs / 32 == vec4u(xs.x / 32));
  resultStoreSamples(place, 255 * (((words >> (xs % 32)) & vec4u(1)) ^ vec4u(inverts)));
}
