// White where red, green and blue all lie in a range, and black elsewhere.

#import ColorRange from abi

var<uniform> range: ColorRange;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(f32(all((color.rgb >= range.low) & (color.rgb <= range.high)))), color.a);
}
