// Source-over, on straight alpha. Where the top is clear, the bottom stays exactly as it is.

fn over(top: vec4f, bottom: vec4f) -> vec4f {
  let alpha = bottom.a + top.a * (1 - bottom.a);
  return select(bottom, vec4f(mix(bottom.rgb, top.rgb, top.a / alpha), alpha), top.a > 0);
}
