// Takes pixels through a run of steps, and stores them as planes. A thread makes one quad of each chroma plane, and
// the luma under it: ROWS rows of QUADS quads. It takes one pixel a round, so that a driver compiles the run only once.

#import AffineRows, PlaneSampling from abi
#import sourcePixel from kernel-kit/image/input as source
#import lumaHas, lumaPosition, lumaStoreSamples, lumaView from kernel-kit/image/output as luma
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect applyRun, QUADS, ROWS, SHIFT_X, storeChroma, TOP_LEVEL

var<uniform> sampling: PlaneSampling;
var<uniform> rows: AffineRows;

// The colour is rounded as if it had been stored, so that fusing the run changes no result.
fn levelsOf(color: vec4f) -> vec3f {
  var rgb = saturate(color.rgb);
  if (TOP_LEVEL > 0) {
    rgb = floor(rgb * TOP_LEVEL + 0.5) * (1.0 / max(TOP_LEVEL, 1));
  }
  return vec4f(rgb, 1) * mat3x4f(rows.first, rows.second, rows.third);
}

fn samplesOf(levels: vec4f) -> vec4u {
  return min(vec4u(levels + 0.5), vec4u(sampling.top)) << vec4u(sampling.lowBits);
}

// A pixel's share in each of the thread's chroma samples: 1 2 1 round one that lies on a pixel, and 1 1 round one
// that lies between two.
fn sharesOf(column: i32) -> vec4f {
  const SPACING = f32(1 << SHIFT_X);
  let offset = 0.5 * f32(sampling.isCentered);
  let nearness = SPACING - offset - abs(f32(column) - offset - SPACING * vec4f(0, 1, 2, 3));
  return max(nearness, vec4f()) * (1 + 2 * offset) / (SPACING * SPACING * ROWS);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  const COLUMNS = 4 * QUADS + SHIFT_X;
  let place = threadAt(id);
  let corner = place * vec2u(QUADS, ROWS);
  if (!lumaHas(corner)) {
    return;
  }
  var lumas = vec4f();
  var cb = vec4f();
  var cr = vec4f();
  for (var i = 0; i < ROWS * COLUMNS; i++) {
    let inBlock = vec2i(i % COLUMNS - SHIFT_X, i / COLUMNS);
    let position = clamp(lumaPosition(corner) + inBlock, vec2i(), lumaView.origin + lumaView.size - 1);
    let levels = levelsOf(applyRun(sourcePixel(position), position));
    lumas = vec4f(lumas.yzw, levels.x);
    cb += levels.y * sharesOf(inBlock.x);
    cr += levels.z * sharesOf(inBlock.x);
    let quad = corner + vec2u(inBlock / vec2i(4, 1));
    if (inBlock.x % 4 == 3 && lumaHas(quad)) {
      lumaStoreSamples(quad, samplesOf(lumas));
    }
  }
  storeChroma(place, samplesOf(cb), samplesOf(cr));
}
