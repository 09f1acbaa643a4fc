// Colours each tile by its count, as a share of the largest.

var<storage, read> counts: array<u32>;
var<storage, read> largest: u32;
var<uniform> tileSize: u32;
var<uniform> columns: u32;

struct Ramp {
  stops: array<vec4f, STOPS>,
}

var<uniform> ramp: Ramp;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let position = vec2u(resultPosition(place));
  var quad: Quad;
  @unroll for (var i = 0; i < 4; i++) {
    let column = min((position.x + u32(i)) / tileSize, columns - 1);
    quad[i] = colorOf(counts[position.y / tileSize * columns + column]);
  }
  resultStore(place, quad);
}

fn colorOf(count: u32) -> vec4f {
  let heat = f32(count) / f32(max(largest, 1)) * (STOPS - 1);
  let stop = min(u32(heat), STOPS - 2);
  return vec4f(mix(ramp.stops[stop].rgb, ramp.stops[stop + 1].rgb, heat - f32(stop)), 1);
}
