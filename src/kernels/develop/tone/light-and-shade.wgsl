// Shifts a pixel's tones by how dark or bright its surroundings are, so that the detail within them keeps its contrast.

#import shiftTones from ../shift-tones
#import unitLuma from ../surroundings/brightness
#import surroundingsOver from ../surroundings/slice

// The shifts at black and at white.
var<uniform> shadows: f32;
var<uniform> highlights: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let luma = unitLuma(color.rgb);
  let light = luma + surroundingsOver(luma, position);
  let shade = 1 - light;
  return vec4f(shiftTones(color.rgb, shadows * shade * shade * shade + highlights * light * light * light), color.a);
}
