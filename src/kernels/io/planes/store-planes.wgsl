// Takes pixels through a run of steps, and stores them as planes. A thread makes one quad of each chroma plane, and
// the luma under it: ROWS rows of QUADS quads.

#import AffineRows, PlaneSampling from abi
#import applyToQuad from kernel-kit/fusion/apply-to-quad
#import sourcePixel, sourceQuad, sourceView from kernel-kit/image/input as source
#import lumaHas, lumaPosition, lumaStoreSamples, lumaView from kernel-kit/image/output as luma
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect applyRun, IS_HALVED, QUADS, ROWS, storeChroma, TOP_LEVEL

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

// The two chroma samples of four pixels, of which `count` are in the picture. One that lies on its first pixel is
// filtered by 1 2 1, and one that lies between the two by their mean.
fn halved(left: f32, four: vec4f, count: i32) -> vec2f {
  let after = select(four.xz, four.yw, vec2i(count) > vec2i(1, 3));
  let before = select(vec2f(left, four.y), after, sampling.isCentered != 0);
  return (before + 2 * four.xz + after) / 4;
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  let corner = place * vec2u(QUADS, ROWS);
  if (!lumaHas(corner)) {
    return;
  }
  var cb = vec4f();
  var cr = vec4f();
  for (var row = 0u; row < ROWS; row++) {
    // An odd height's last row counts twice.
    let y = min(corner.y + row, u32(lumaView.size.y) - 1);
    var left = vec3f();
    if (IS_HALVED) {
      let position = max(lumaPosition(vec2u(corner.x, y)) - vec2i(1, 0), vec2i());
      left = levelsOf(applyRun(sourcePixel(position), position));
    }
    for (var x = corner.x; x < min(corner.x + QUADS, lumaView.pitch); x++) {
      let position = lumaPosition(vec2u(x, y));
      let inSource = vec2u(position - sourceView.origin);
      let quad = applyToQuad(sourceQuad(inSource.y * sourceView.pitch + inSource.x / 4), position);
      let levels = mat4x3f(levelsOf(quad[0]), levelsOf(quad[1]), levelsOf(quad[2]), levelsOf(quad[3]));
      let planes = transpose(levels);
      lumaStoreSamples(vec2u(x, y), samplesOf(planes[0]));
      if (IS_HALVED) {
        let count = lumaView.size.x - 4 * i32(x);
        let isOwn = vec4(x == corner.x) == vec4(true, true, false, false);
        cb += select(vec4f(), halved(left.y, planes[1], count).xyxy, isOwn);
        cr += select(vec4f(), halved(left.z, planes[2], count).xyxy, isOwn);
        left = levels[3];
      } else {
        cb = planes[1];
        cr = planes[2];
      }
    }
  }
  storeChroma(place, samplesOf(cb / ROWS), samplesOf(cr / ROWS));
}
