// One workgroup chooses where a window goes along one axis of a small picture. Each thread sums the interest of one
// line across that axis, and then scores one of the window's places.

#import SUBJECT_LINES, SUBJECT_STEPS from abi
#import chromaOf from kernel-kit/color/channels
#import resultStore from kernel-kit/image/output as result
#import lastPixel from kernel-kit/image/input as last
#import smallPixel, smallView from kernel-kit/image/input as small
#import Quad from kernel-kit/image/pixels

var<uniform> isVertical: u32;
// The window's length, as a share of the picture's.
var<uniform> share: f32;
// How many times the last goal's score another place must have to replace it.
var<uniform> loyalty: f32;
// The part of the way to the goal that is still left after this frame.
var<uniform> keeps: f32;

var<workgroup> lines: array<f32, SUBJECT_LINES>;
var<workgroup> lineColors: array<vec4f, SUBJECT_LINES>;
var<workgroup> scores: array<f32, SUBJECT_STEPS + 1>;

// The direction of skin in RGB, pale or dark.
const SKIN = vec3f(0.72, 0.535, 0.44);

// Colour is multiplied by alpha, so an outline is detail, and what is hidden is not.
fn colorAt(position: vec2i) -> vec4f {
  return saturate(smallPixel(position));
}

fn interestAt(at: vec2i) -> f32 {
  let color = colorAt(at);
  let around = colorAt(at - vec2i(1, 0)) + colorAt(at + vec2i(1, 0)) + colorAt(at - vec2i(0, 1)) + colorAt(at + vec2i(0, 1));
  // Without its ceiling, a hard pattern would outweigh a face.
  let detail = min(length(color - around / 4), 0.15);
  let skin = saturate(2 - distance(color.rgb / max(length(color.rgb), 0.3), SKIN) / 0.07);
  // Heads are more often high than low.
  let height = 1.25 - 0.5 * (f32(at.y) + 0.5) / f32(smallView.size.y);
  let interest = (height * detail + 0.01 * color.a) * (1 + 2 * chromaOf(color.rgb) + 6 * skin);
  return interest * interest;
}

// The mean interest of the lines within `reach` of `middle`, with most weight on the nearest.
fn interestNear(middle: f32, reach: f32, count: i32) -> f32 {
  var sums = vec2f();
  for (var line = 0; line < count; line++) {
    let away = (f32(line) + 0.5 - middle) / max(reach, 1);
    sums += max(0, 1 - away * away) * vec2f(lines[line], 1);
  }
  return sums.x / sums.y;
}

// The window's interest, less for lying off the picture's centre, and for a top edge that cuts something, such as a head.
fn scoreAt(place: f32, count: i32) -> f32 {
  let reach = f32(count) * share / 2;
  let start = f32(count) * place * (1 - share);
  let inside = interestNear(start + reach, reach, count);
  let onEdge = select(0, interestNear(start, reach / 4, count), isVertical != 0);
  return inside / (1 + 0.4 * onEdge / max(inside, 1e-20)) * (1 - 0.8 * (place - 0.5) * (place - 0.5));
}

@compute @workgroup_size(SUBJECT_LINES)
fn main(@builtin(local_invocation_index) lane: u32) {
  let size = select(smallView.size, smallView.size.yx, isVertical != 0);
  var sum = 0.0;
  var colors = vec4f();
  for (var across = 0; across < size.y; across++) {
    let at = select(vec2i(i32(lane), across), vec2i(across, i32(lane)), isVertical != 0);
    sum += interestAt(at);
    colors += colorAt(at);
  }
  lines[lane] = sum;
  lineColors[lane] = colors * 3 / f32(size.x * size.y);
  workgroupBarrier();
  if (lane <= SUBJECT_STEPS) {
    scores[lane] = scoreAt(f32(lane) / SUBJECT_STEPS, size.x);
  }
  workgroupBarrier();
  if (lane > 0) {
    return;
  }

  var focus = Quad();
  for (var line = 0; line < size.x; line++) {
    focus[1 + 3 * line / size.x] += lineColors[line];
  }
  var change = 0.0;
  for (var i = 1; i < 4; i++) {
    change += dot(abs(focus[i] - lastPixel(vec2i(i, 0))).rgb, vec3f(1.0 / 9));
  }
  var best = SUBJECT_STEPS / 2;
  for (var i = 0; i <= SUBJECT_STEPS; i++) {
    best = select(best, i, scores[i] > scores[best]);
  }
  let before = lastPixel(vec2i());
  let held = scores[u32(before.y * SUBJECT_STEPS)];
  // Either the scene is another, or the subject has left the window at one bound.
  let jumps = change > 0.05 || scores[best] > 2 * held;
  let goal = select(before.y, f32(best) / SUBJECT_STEPS, jumps || scores[best] > loyalty * held);
  focus[0] = vec4f(goal + select(keeps, 0, jumps) * (before.x - goal), goal, 0, 1);
  resultStore(vec2u(), focus);
}
