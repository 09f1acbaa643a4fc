// One channel as an opaque grey.

var<uniform> channel: u32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(color[channel]), 1);
}
