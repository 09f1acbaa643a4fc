// The colour of the haze, as one pixel: the mean of a tiny copy, weighted steeply towards its palest parts.

#import copyPixel from kernel-kit/image/input as copy
#import finiteOrClear, unitDarkest, unitLuma from ../surroundings/brightness

var<uniform> blocks: vec2i;

fn pixelAt(position: vec2i) -> vec4f {
  // The first term, a trace of white, stands in where nothing is visible.
  var sum = vec4f(1e-20);
  for (var y = 0; y < blocks.y; y++) {
    for (var x = 0; x < blocks.x; x++) {
      let color = saturate(finiteOrClear(copyPixel(vec2i(x, y))));
      sum += color.a * exp(24 * unitDarkest(color.rgb) - 24) * vec4f(color.rgb, 1);
    }
  }
  let mean = sum.rgb / sum.a;
  // The palest part of a clear or dark picture is no haze, so its tint counts by half, and its darkness only so far.
  return vec4f(max((mean + unitLuma(mean)) / 2, vec3f(0.5)), 1);
}
