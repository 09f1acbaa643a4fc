// Turns the keys of keys.wgsl back into pixels. Where the result is opaque, the compiler drops the ranking of alpha.

fn wordOf(keys: Sample) -> u32 {
  return keys.r | keys.g | keys.b | select(keys.a, BYTES.a, OPAQUE);
}

fn halvesOf(keys: Sample) -> vec2u {
  return keys.rb | (vec2u(keys.g, select(keys.a, 0xffff, OPAQUE)) << vec2u(16));
}

fn floatsOf(keys: Sample) -> vec4u {
  let bits = select(keys ^ SIGN, ~keys, keys < SIGN);
  return vec4u(bits.rgb, select(bits.a, bitcast<u32>(1.0f), OPAQUE));
}

fn storeSamples(place: vec2u, quad: array<Sample, 4>) {
  let index = place.y * resultView.pitch + place.x;
  if (RESULT_FORMAT == U8) {
    result[index] = vec4u(wordOf(quad[0]), wordOf(quad[1]), wordOf(quad[2]), wordOf(quad[3]));
  } else if (RESULT_FORMAT == U16) {
    result[2 * index] = vec4u(halvesOf(quad[0]), halvesOf(quad[1]));
    result[2 * index + 1] = vec4u(halvesOf(quad[2]), halvesOf(quad[3]));
  } else {
    result[4 * index] = floatsOf(quad[0]);
    result[4 * index + 1] = floatsOf(quad[1]);
    result[4 * index + 2] = floatsOf(quad[2]);
    result[4 * index + 3] = floatsOf(quad[3]);
  }
}
