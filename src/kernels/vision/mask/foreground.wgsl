// White where luma × alpha is over a half, and black elsewhere, as it is for NaN.

#import U8 from abi
#import grayOf from kernel-kit/color/luma
#expect FORMAT

fn apply(color: vec4f, position: vec2i) -> vec4f {
  var isOver = grayOf(color.rgb) * color.a > 0.5;
  if (FORMAT == U8) {
    // The products of bytes lie closer together than floats do.
    let levels = vec4i(color * 255 + 0.5);
    isOver = dot(levels.rgb, vec3i(299, 587, 114)) * levels.a > 500 * 255 * 255;
  }
  return vec4f(vec3f(f32(isOver)), 1);
}
