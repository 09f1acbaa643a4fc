// Runs a pixel function that samples its neighbours. `apply` is put together in pixel-shader.ts. A thread makes ROWS
// quads and stores them last, so that the compiler can load a pixel once for all the windows that it lies in.

#import sourcePixel from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect apply, ROWS, WRITTEN_RADIUS

// Used where the radius is a parameter, and WRITTEN_RADIUS is -1.
var<uniform> kiln_radius: i32;
var<private> center: vec2i;

// A tile holds nothing beyond the radius, so reaching further would make the picture depend on the tiling.
fn neighborAt(dx: i32, dy: i32) -> vec4f {
  let radius = vec2i(select(kiln_radius, WRITTEN_RADIUS, WRITTEN_RADIUS >= 0));
  return sourcePixel(center + clamp(vec2i(dx, dy), -radius, radius));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(first)) {
    return;
  }
  var quads: array<Quad, ROWS>;
  @unroll for (var y = 0; y < ROWS; y++) {
    @unroll for (var x = 0; x < 4; x++) {
      center = resultPosition(first) + vec2i(x, y);
      quads[y][x] = apply(sourcePixel(center), center);
    }
  }
  @unroll for (var y = 0; y < ROWS; y++) {
    let place = first + vec2u(0, u32(y));
    if (resultHas(place)) {
      resultStore(place, quads[y]);
    }
  }
}
