// Shifts a pixel's tones away from those of its surroundings, or towards them.

#import shiftTones from ../shift-tones
#import unitLuma from ../surroundings/brightness
#import surroundingsOver from ../surroundings/slice

var<uniform> strength: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(shiftTones(color.rgb, -strength * surroundingsOver(unitLuma(color.rgb), position)), color.a);
}
