// Each result pixel interpolates TAPS × TAPS source pixels round its position.

#import TRANSPARENT, WRAP from abi
#import main from kernel-kit/image/each-pixel
#import SOURCE_BORDER, sourceAt, sourceView from kernel-kit/image/input as source
#import foldIndex from kernel-kit/image/pixels
#import unweighted, weighted from kernel-kit/image/weighting
#import sourcePositionOf from ./position
#expect TAPS

var<uniform> pictureSize: vec2i;

// The border is that of the whole picture, of which the buffer may hold only a part.
fn bufferIndex(at: i32, axis: i32) -> i32 {
  let origin = sourceView.origin[axis];
  let last = sourceView.size[axis] - 1;
  if (SOURCE_BORDER == WRAP) {
    return clamp(foldIndex(at - origin, pictureSize[axis], WRAP), 0, last);
  }
  let folded = foldIndex(at, pictureSize[axis], SOURCE_BORDER);
  return select(clamp(folded - origin, 0, last), -1, SOURCE_BORDER == TRANSPARENT && folded < 0);
}

fn weightsOf(t: f32) -> vec4f {
  if (TAPS == 2) {
    return vec4f(1 - t, t, 0, 0);
  }
  // Keys's cubic, with a = −½.
  let quadratic = vec4f(-0.5, 1.5, -1.5, 0.5) * t + vec4f(1, -2.5, 2, -0.5);
  return (quadratic * t + vec4f(-0.5, 0, 0.5, 0)) * t + vec4f(0, 1, 0, 0);
}

fn pixelAt(pixel: vec2i) -> vec4f {
  let position = sourcePositionOf(pixel);
  if (TAPS == 1) {
    return sourceAt(bufferIndex(position.pixel.x, 0), bufferIndex(position.pixel.y, 1));
  }
  let corner = position.pixel + 1 - TAPS / 2;
  let across = weightsOf(position.fraction.x);
  let down = weightsOf(position.fraction.y);
  var sum: vec4f;
  @unroll for (var y = 0; y < TAPS; y++) {
    var row = vec4f(0);
    @unroll for (var x = 0; x < TAPS; x++) {
      row += across[x] * weighted(sourceAt(bufferIndex(corner.x + x, 0), bufferIndex(corner.y + y, 1)));
    }
    sum += down[y] * row;
  }
  return unweighted(sum);
}
