// Marks the pixels whose Sobel gradient is longer than their two neighbours' along it, as weak or strong edges.
// A thread makes ROWS quads. It works in whole numbers, and breaks ties as OpenCV does.

#import EDGE_BIT, STRONG_EDGE_BIT, TAN_EIGHTH_PI from abi
#import loadWindow, WindowRow, windowSamples from kernel-kit/window/gray-window
#import resultHas, resultPosition, resultStoreSamples from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect IS_L2, ROWS

const WINDOW_QUADS = 2;
const WINDOW_ROWS = ROWS + 4;

// For the L2 norm these are squared, as the magnitudes are.
var<uniform> low: i32;
var<uniform> high: i32;
var<uniform> imageSize: vec2i;

// Of the quad's pixels and one on each side. Each is a slope across, a slope down and a magnitude.
alias Gradients = array<vec3i, 6>;

fn levelsOf(row: WindowRow) -> array<i32, 8> {
  let left = vec4i(windowSamples(row[0]));
  let right = vec4i(windowSamples(row[1]));
  return array(left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w);
}

fn gradientsOf(top: WindowRow, middle: WindowRow, bottom: WindowRow, first: vec2i) -> Gradients {
  let above = levelsOf(top);
  let own = levelsOf(middle);
  let below = levelsOf(bottom);
  // Each column's sum and its slope down.
  var columns: array<vec2i, 8>;
  @unroll for (var x = 0; x < 8; x++) {
    columns[x] = vec2i(above[x] + 2 * own[x] + below[x], below[x] - above[x]);
  }
  var gradients: Gradients;
  @unroll for (var x = 0; x < 6; x++) {
    let slope = vec2i(columns[x + 2].x - columns[x].x, columns[x].y + 2 * columns[x + 1].y + columns[x + 2].y);
    let magnitude = select(abs(slope.x) + abs(slope.y), dot(slope, slope), IS_L2);
    let isInside = all(vec2u(first + vec2i(x, 0)) < vec2u(imageSize));
    gradients[x] = vec3i(slope, select(0, magnitude, isInside));
  }
  return gradients;
}

// `neighbours` has the magnitudes to beat across, down, along the falling diagonal and along the rising one.
fn markOf(gradient: vec3i, neighbours: vec4i) -> u32 {
  let steep = (abs(gradient.y) << 15) - abs(gradient.x) * TAN_EIGHTH_PI;
  let diagonal = select(neighbours.z, neighbours.w, (gradient.x ^ gradient.y) < 0);
  let rival = select(select(diagonal, neighbours.y, steep > (abs(gradient.x) << 16)), neighbours.x, steep < 0);
  let mark = (1u << EDGE_BIT) | (u32(gradient.z > high) << STRONG_EDGE_BIT);
  return select(0, mark, gradient.z > max(rival, low));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(first)) {
    return;
  }
  let position = resultPosition(first);
  let window = loadWindow(position - 2);
  var above = gradientsOf(window[0], window[1], window[2], position - 1);
  var own = gradientsOf(window[1], window[2], window[3], position + vec2i(-1, 0));
  @unroll for (var y = 0; y < ROWS; y++) {
    let below = gradientsOf(window[y + 2], window[y + 3], window[y + 4], position + vec2i(-1, y + 1));
    var marks = vec4u();
    @unroll for (var x = 0; x < 4; x++) {
      let earlier = vec4i(own[x].z, above[x + 1].z, above[x].z, above[x + 2].z);
      // A pixel wins a tie with the one to its right, or below it.
      let later = vec4i(own[x + 2].z - 1, below[x + 1].z - 1, below[x + 2].z, below[x].z);
      marks[x] = markOf(own[x + 1], max(earlier, later));
    }
    let place = first + vec2u(0, u32(y));
    if (resultHas(place)) {
      resultStoreSamples(place, marks);
    }
    above = own;
    own = below;
  }
}
