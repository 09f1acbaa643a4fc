// Runs a pixel function that samples its neighbours. `apply` is put together in pixel-program.ts.

var<uniform> kiln_radius: i32;
var<private> center: vec2i;

// A tile holds nothing beyond the radius, so reaching further would make the picture depend on the tiling.
fn neighborAt(dx: i32, dy: i32) -> vec4f {
  return sourcePixel(center + clamp(vec2i(dx, dy), vec2i(-kiln_radius), vec2i(kiln_radius)));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  var quad: Quad;
  @unroll for (var x = 0; x < 4; x++) {
    center = resultPosition(place) + vec2i(x, 0);
    quad[x] = apply(sourcePixel(center), center);
  }
  resultStore(place, quad);
}
