// A convolution of any size. A thread makes one quad, and each load serves all four of its pixels. Each row is summed
// by itself, since a float that has grown large would round away the small terms.

#import main from kernel-kit/image/each-quad
#import sourceAt, sourceColumn, sourcePixel, sourceRow from kernel-kit/image/input as source
#import resultPosition from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels

// Row by row, and divided already.
var<storage, read> weights: array<f32>;
var<uniform> stencil: Stencil;

struct Stencil {
  size: vec2i,
  offset: f32,
}

fn sumOfRow(corner: vec2i, y: i32) -> mat4x3f {
  let row = sourceRow(corner.y + y);
  var sums = mat4x3f();
  var shares = vec4f(0);
  for (var x = 0; x < stencil.size.x + 3; x++) {
    // A pixel counts for one output as the pixel before it did for the output before.
    let weight = weights[y * stencil.size.x + min(x, stencil.size.x - 1)];
    shares = vec4f(select(0, weight, x < stencil.size.x), shares.xyz);
    let color = sourceAt(sourceColumn(corner.x + x), row).rgb;
    sums += mat4x3f(color * shares[0], color * shares[1], color * shares[2], color * shares[3]);
  }
  return sums;
}

fn quadAt(place: vec2u) -> Quad {
  let position = resultPosition(place);
  var sums = mat4x3f();
  for (var y = 0; y < stencil.size.y; y++) {
    sums += sumOfRow(position - stencil.size / 2, y);
  }
  var quad: Quad;
  @unroll for (var x = 0; x < 4; x++) {
    quad[x] = vec4f(sums[x] + stencil.offset, sourcePixel(position + vec2i(x, 0)).a);
  }
  return quad;
}
