var<uniform> curve: Curve;

struct Curve {
  black: f32,
  scale: f32,
  // A base up to this counts as 0.
  leastBase: f32,
  exponent: f32,
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let base = (color.rgb - curve.black) * curve.scale;
  return vec4f(select(vec3f(), pow(base, vec3f(curve.exponent)), base > vec3f(curve.leastBase)), color.a);
}
