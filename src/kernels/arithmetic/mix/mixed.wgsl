// a + t (b − a) on straight alpha, with colour weighted by alpha. Where neither shows, the colours count alike.

fn mixed(a: vec4f, b: vec4f, t: f32) -> vec4f {
  let weight = t * b.a;
  let alpha = (1 - t) * a.a + weight;
  return vec4f(mix(a.rgb, b.rgb, select(weight / alpha, t, alpha == 0)), alpha);
}
