// The mean of a disc, weighted by nearness in place and in colour.
// A thread makes a quad, and each load serves all four of its discs. What is summed is each pixel's difference from the
// centre, so a flat picture stays exactly flat.

#import main from kernel-kit/image/each-quad
#import sourceAt, sourceColumn, sourcePixel, sourceRow from kernel-kit/image/input as source
#import resultPosition from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels

var<uniform> radius: i32;
var<uniform> colorFalloff: f32;
var<uniform> spaceFalloff: f32;

// The exponent of a pixel that has no weight.
const OUTSIDE = -1e30;

fn quadAt(place: vec2u) -> Quad {
  let position = resultPosition(place);
  var quad: Quad;
  @unroll for (var i = 0; i < 4; i++) {
    quad[i] = sourcePixel(position + vec2i(i, 0));
  }

  // The weighted differences, and the weights' total in place of alpha.
  var sums: Quad;
  for (var y = -radius; y <= radius; y++) {
    let row = sourceRow(position.y + y);
    let reach = i32(sqrt(f32(radius * radius - y * y) + 0.5));
    var nearness = vec4f(OUTSIDE);
    for (var x = -reach; x <= reach + 3; x++) {
      // A pixel is as near to one centre as the pixel before it was to the centre before.
      nearness = vec4f(select(OUTSIDE, spaceFalloff * f32(x * x + y * y), x <= reach), nearness.xyz);
      let color = sourceAt(sourceColumn(position.x + x), row).rgb;
      @unroll for (var i = 0; i < 4; i++) {
        let difference = color - quad[i].rgb;
        let distance = abs(difference.r) + abs(difference.g) + abs(difference.b);
        sums[i] += vec4f(difference, 1) * exp2(distance * distance * colorFalloff + nearness[i]);
      }
    }
  }
  @unroll for (var i = 0; i < 4; i++) {
    quad[i] += vec4f(sums[i].rgb / sums[i].a, 0);
  }
  return quad;
}
