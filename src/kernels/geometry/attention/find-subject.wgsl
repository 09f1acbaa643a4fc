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
  let interest = (detail + 0.01 * color.a) * (1 + 2 * chromaOf(color.rgb) + 6 * skin);
  return interest * interest;
}

// The window's mean interest, with most weight on its middle, and a little less for lying off the picture's centre.
fn scoreAt(place: f32, count: i32) -> f32 {
  let middle = f32(count) * (share / 2 + place * (1 - share));
  let reach = max(f32(count) * share / 2, 1);
  var sums = vec2f();
  for (var line = 0; line < count; line++) {
    let away = (f32(line) + 0.5 - middle) / reach;
    sums += max(0, 1 - away * away) * vec2f(lines[line], 1);
  }
  return sums.x / sums.y * (1 - 0.8 * (place - 0.5) * (place - 0.5));
}

@compute @workgroup_size(SUBJECT_LINES)
fn main(@builtin(local_invocation_index) lane: u32) {
  let size = select(smallView.size, smallView.size.yx, isVertical != 0);
  var sum = 0.0;
  for (var across = 0; across < size.y; across++) {
    let at = vec2i(i32(lane), across);
    sum += interestAt(select(at, at.yx, isVertical != 0));
  }
  lines[lane] = sum;
  workgroupBarrier();
  if (lane <= SUBJECT_STEPS) {
    scores[lane] = scoreAt(f32(lane) / SUBJECT_STEPS, size.x);
  }
  workgroupBarrier();
  if (lane > 0) {
    return;
  }

  let focus = lastPixel(vec2i());
  var goal = focus.y;
  var best = loyalty * scores[u32(goal * SUBJECT_STEPS)];
  for (var i = 0; i <= SUBJECT_STEPS; i++) {
    if (scores[i] > best) {
      best = scores[i];
      goal = f32(i) / SUBJECT_STEPS;
    }
  }
  resultStore(vec2u(), Quad(vec4f(goal + keeps * (focus.x - goal), goal, 0, 1), vec4f(), vec4f(), vec4f()));
}
