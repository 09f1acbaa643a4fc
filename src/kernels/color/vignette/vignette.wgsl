// Mixes a colour in, more strongly towards the corners.

#import Vignette from abi

var<uniform> settings: Vignette;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let reach = length((vec2f(position) - settings.center) * settings.scale);
  let share = settings.strength * smoothstep(0, 1, (reach - settings.radius) * settings.steepness);
  return vec4f(mix(color.rgb, settings.color, share), color.a);
}
