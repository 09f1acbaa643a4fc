// Twice the smaller eigenvalue of the sums of products of Sobel's gradients over 3×3 pixels. A lane is a pixel of the quad.

#import main from kernel-kit/image/each-quad
#import sourceAt, sourceColumn, sourceRow from kernel-kit/image/input as source
#import resultPosition from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels

var<uniform> width: u32;
var<uniform> height: u32;
var<uniform> noise: f32;
var<private> window: array<array<f32, 8>, 5>;

fn four(x: i32, y: i32) -> vec4f {
  return vec4f(window[y][x], window[y][x + 1], window[y][x + 2], window[y][x + 3]);
}

fn quadAt(place: vec2u) -> Quad {
  let corner = resultPosition(place) - 2;
  var columns = array<i32, 8>();
  @unroll for (var x = 0; x < 8; x++) {
    columns[x] = sourceColumn(corner.x + x);
  }
  @unroll for (var y = 0; y < 5; y++) {
    let row = sourceRow(corner.y + y);
    @unroll for (var x = 0; x < 8; x++) {
      window[y][x] = sourceAt(columns[x], row).r;
    }
  }

  var xx = vec4f();
  var xy = vec4f();
  var yy = vec4f();
  @unroll for (var row = 0; row < 3; row++) {
    @unroll for (var column = 0; column < 3; column++) {
      let x = column + 1;
      let y = row + 1;
      let falling = four(x + 1, y + 1) - four(x - 1, y - 1);
      let rising = four(x + 1, y - 1) - four(x - 1, y + 1);
      let across = 2 * (four(x + 1, y) - four(x - 1, y)) + (falling + rising);
      let down = 2 * (four(x, y + 1) - four(x, y - 1)) + (falling - rising);
      // OpenCV mirrors the products at the edge. Mirrored pixels turn one gradient round, which this undoes.
      let isTurned = (vec4u(corner.x + x + vec4i(0, 1, 2, 3)) >= vec4u(width)) != vec4(u32(corner.y + y) >= height);
      xx += across * across;
      xy += select(across, -across, isTurned) * down;
      yy += down * down;
    }
  }
  let least = (xx + yy) - sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
  let strengths = select(vec4f(), least, least > noise * (xx + yy));
  return transpose(Quad(strengths, strengths, strengths, vec4f(1)));
}
