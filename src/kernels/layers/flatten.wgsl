// Lays the image over a colour.

#import over from ./over

var<uniform> background: vec4f;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return over(vec4f(color.rgb, saturate(color.a)), background);
}
