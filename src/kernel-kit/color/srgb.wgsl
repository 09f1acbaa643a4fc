// The sRGB transfer function. Its curve carries on above 1, and its straight part below 0.

fn toLinear(encoded: vec3f) -> vec3f {
  return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn toEncoded(light: vec3f) -> vec3f {
  return select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
