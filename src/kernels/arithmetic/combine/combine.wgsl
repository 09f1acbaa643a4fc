// Arithmetic between the colours of two images.

#import COMBINE_ADD, COMBINE_DIFFERENCE, COMBINE_DIVIDE, COMBINE_MIN, COMBINE_MULTIPLY, COMBINE_SUBTRACT from abi
#import otherPixel from kernel-kit/image/input as other

var<uniform> mode: i32;

fn combined(a: vec3f, b: vec3f) -> vec3f {
  switch (mode) {
    case COMBINE_ADD: { return a + b; }
    case COMBINE_SUBTRACT: { return a - b; }
    case COMBINE_MULTIPLY: { return a * b; }
    case COMBINE_DIVIDE: { return select(a / b, vec3f(), b == vec3f()); }
    case COMBINE_DIFFERENCE: { return abs(a - b); }
    case COMBINE_MIN: { return min(a, b); }
    default: { return max(a, b); }
  }
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(combined(color.rgb, otherPixel(position).rgb), color.a);
}
