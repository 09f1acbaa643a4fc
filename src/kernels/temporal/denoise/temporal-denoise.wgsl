// Moves each pixel towards the last result, as far as the two differ by no more than noise. A thread's four windows
// share six columns.

#import main from kernel-kit/image/each-quad
#import sourcePixel from kernel-kit/image/input as source
#import previousPixel from kernel-kit/image/input as previous
#import resultPosition from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels

var<uniform> perSigma: f32;
var<uniform> amount: f32;

struct Column {
  color: vec4f,
  difference: vec3f,
  // Over three rows: of each colour's differences, and of all their squares.
  sums: vec4f,
}

fn columnAt(position: vec2i) -> Column {
  var column = Column();
  @unroll for (var row = 0; row < 3; row++) {
    let color = sourcePixel(position + vec2i(0, row - 1));
    let difference = previousPixel(position + vec2i(0, row - 1)) - color;
    column.sums += vec4f(difference.rgb, dot(difference, difference));
    if (row == 1) {
      column.color = color;
      column.difference = difference.rgb;
    }
  }
  return column;
}

fn greatest(values: vec3f) -> f32 {
  return max(abs(values.r), max(abs(values.g), abs(values.b)));
}

fn quadAt(place: vec2u) -> Quad {
  var quad = Quad();
  var left = Column();
  var own = Column();
  for (var i = -2; i < 4; i++) {
    let right = columnAt(resultPosition(place) + vec2i(i + 1, 0));
    let means = (left.sums + own.sums + right.sums) / 9;
    // These see texture that moves, a faint change over an area, and a small bright thing.
    let motion = max(sqrt(means.a / 3), max(2 * greatest(means.rgb), greatest(own.difference) / 2));
    let share = amount * (1 - smoothstep(1.5, 3, motion * perSigma));
    quad = Quad(quad[1], quad[2], quad[3], own.color + vec4f(share * own.difference, 0));
    left = own;
    own = right;
  }
  return quad;
}
