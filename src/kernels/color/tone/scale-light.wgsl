// Multiplies each channel by its gain, in linear light.

#import toEncoded, toLinear from kernel-kit/color/srgb

var<uniform> gains: vec3f;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(toEncoded(toLinear(color.rgb) * gains), color.a);
}
