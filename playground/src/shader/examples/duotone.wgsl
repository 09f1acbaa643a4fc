// What black becomes.
@range(0, 1) var<uniform> shadow: vec3f = vec3f(0.1, 0.05, 0.3);
// What white becomes.
@range(0, 1) var<uniform> light: vec3f = vec3f(1, 0.8, 0.45);
// How many tones there are between them.
@range(2, 64) var<uniform> tones: u32 = 64;

fn pixel(color: vec4f, position: vec2i) -> vec4f {
  let luma = dot(color.rgb, vec3f(0.299, 0.587, 0.114));
  let last = f32(tones - 1);
  return vec4f(mix(shadow, light, round(luma * last) / last), color.a);
}
