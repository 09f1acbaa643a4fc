// A convolution with any weights. A thread makes ROWS quads, one above the other, and loads each pixel of their
// window once.

#import sourceAt, sourceColumn, sourcePixel, sourceRow from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect HEIGHT, OPAQUE, ROWS, WIDTH

const OUTPUTS = 4 * ROWS;
const WINDOW_WIDTH = WIDTH + 3;
const WINDOW_HEIGHT = HEIGHT + ROWS - 1;

var<uniform> stencil: Stencil;

struct Stencil {
  // Row by row, and divided already.
  weights: array<vec4f, (WIDTH * HEIGHT + 3) / 4>,
  offset: f32,
}

alias Sums = array<vec4f, OUTPUTS>;

// Adds the pixel at `tap` in the window to each output that it reaches.
fn spread(sums: ptr<function, Sums>, tap: vec2i, color: vec4f) {
  @unroll for (var i = 0; i < OUTPUTS; i++) {
    let at = tap - vec2i(i % 4, i / 4);
    if (all(at >= vec2i()) && all(at < vec2i(WIDTH, HEIGHT))) {
      let index = at.y * WIDTH + at.x;
      (*sums)[i] += stencil.weights[index / 4][index % 4] * color;
    }
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(first)) {
    return;
  }
  let position = resultPosition(first);
  let corner = position - vec2i(WIDTH, HEIGHT) / 2;
  var sums: Sums;
  @unroll for (var y = 0; y < WINDOW_HEIGHT; y++) {
    let row = sourceRow(corner.y + y);
    @unroll for (var x = 0; x < WINDOW_WIDTH; x++) {
      spread(&sums, vec2i(x, y), sourceAt(sourceColumn(corner.x + x), row));
    }
  }

  @unroll for (var y = 0; y < ROWS; y++) {
    var quad: Quad;
    @unroll for (var x = 0; x < 4; x++) {
      var alpha = 1.0;
      if (!OPAQUE) {
        alpha = sourcePixel(position + vec2i(x, y)).a;
      }
      quad[x] = vec4f(sums[4 * y + x].rgb + stencil.offset, alpha);
    }
    let place = first + vec2u(0, u32(y));
    if (resultHas(place)) {
      resultStore(place, quad);
    }
  }
}
