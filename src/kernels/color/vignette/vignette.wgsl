var<uniform> settings: Settings;

struct Settings {
  color: vec3f,
  strength: f32,
  center: vec2f,
  scale: vec2f,
  radius: f32,
  steepness: f32,
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let reach = length((vec2f(position) - settings.center) * settings.scale);
  let share = settings.strength * smoothstep(0, 1, (reach - settings.radius) * settings.steepness);
  return vec4f(mix(color.rgb, settings.color, share), color.a);
}
