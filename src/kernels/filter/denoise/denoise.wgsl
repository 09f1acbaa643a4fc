// Non-local means. A thread holds a column of ROWS pixels in registers, with two more above and below, so that a row of
// threads loads a row of pixels. For each offset it sums squared differences down its column, and gets its neighbours'
// sums through workgroup memory. The two threads at each end of a workgroup only supply theirs.

#import sourceAt, sourceColumn, sourcePixel, sourceRow from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#expect ROWS

const PATCH_RADIUS = 2;
const PATCH_ROWS = ROWS + 2 * PATCH_RADIUS;
const QUADS = (WORKGROUP_X - 2 * PATCH_RADIUS) / 4;
// The sums of four rows travel as one vector.
const GROUPS = ROWS / 4;

var<uniform> radius: i32;
var<uniform> expected: f32;
var<uniform> falloff: f32;
// At first two sets of column sums, used in turn so that an offset needs one barrier. At the end, the results.
var<workgroup> exchange: array<array<vec4f, WORKGROUP_X>, ROWS>;

fn weightsAt(slot: i32, lane: i32) -> vec4f {
  let first = clamp(lane - PATCH_RADIUS, 0, WORKGROUP_X - 2 * PATCH_RADIUS - 1);
  var distances = vec4f();
  @unroll for (var i = 0; i < 2 * PATCH_RADIUS + 1; i++) {
    distances += exchange[slot][first + i];
  }
  return exp2(max(distances - expected, vec4f()) * falloff);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let lane = i32(thread);
  let corner = workgroupAt(id) * vec2u(QUADS, ROWS);
  let top = resultPosition(corner) + vec2i(lane, 0) - PATCH_RADIUS;
  var own = array<vec4f, PATCH_ROWS>();
  @unroll for (var i = 0; i < PATCH_ROWS; i++) {
    own[i] = sourcePixel(top + vec2i(0, i));
  }

  // The weighted differences from the thread's own pixels, and the weights' total in place of alpha.
  var sums = array<vec4f, ROWS>();
  var slots = 0;
  for (var y = -radius; y <= radius; y++) {
    for (var x = -radius; x <= radius; x++) {
      let column = sourceColumn(top.x + x);
      var differences = array<vec3f, PATCH_ROWS>();
      var squares = array<f32, PATCH_ROWS>();
      @unroll for (var i = 0; i < PATCH_ROWS; i++) {
        differences[i] = sourceAt(column, sourceRow(top.y + y + i)).rgb - own[i].rgb;
        squares[i] = dot(differences[i], differences[i]);
      }
      slots = GROUPS - slots;
      @unroll for (var group = 0; group < GROUPS; group++) {
        var down = vec4f();
        @unroll for (var i = 0; i < 2 * PATCH_RADIUS + 1; i++) {
          let row = 4 * group + i;
          down += vec4f(squares[row], squares[row + 1], squares[row + 2], squares[row + 3]);
        }
        exchange[slots + group][lane] = down;
      }
      workgroupBarrier();
      @unroll for (var group = 0; group < GROUPS; group++) {
        let weights = weightsAt(slots + group, lane);
        @unroll for (var i = 0; i < 4; i++) {
          sums[4 * group + i] += weights[i] * vec4f(differences[4 * group + i + PATCH_RADIUS], 1);
        }
      }
    }
  }

  workgroupBarrier();
  @unroll for (var i = 0; i < ROWS; i++) {
    exchange[i][lane] = own[i + PATCH_RADIUS] + vec4f(sums[i].rgb / sums[i].a, 0);
  }
  workgroupBarrier();
  for (var index = thread; index < QUADS * ROWS; index += WORKGROUP_X) {
    let place = vec2u(index % QUADS, index / QUADS);
    let row = &exchange[place.y];
    let first = 4 * place.x + PATCH_RADIUS;
    if (resultHas(corner + place)) {
      resultStore(corner + place, Quad((*row)[first], (*row)[first + 1], (*row)[first + 2], (*row)[first + 3]));
    }
  }
}
