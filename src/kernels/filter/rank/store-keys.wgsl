// Turns the keys of keys.wgsl back into pixels. Where the result is opaque, the compiler drops the ranking of alpha.

#import F32, U16, U8 from abi
#import RESULT_CHANNELS, RESULT_FORMAT, resultStoreSamples, resultStoreVector, resultView from kernel-kit/image/output as result
#import BYTES, Sample, SIGN from ./keys
#expect OPAQUE

fn wordOf(keys: Sample) -> u32 {
  return keys.r | keys.g | keys.b | select(keys.a, BYTES.a, OPAQUE);
}

fn halvesOf(keys: Sample) -> vec2u {
  return keys.rb | (vec2u(keys.g, select(keys.a, 0xffff, OPAQUE)) << vec2u(16));
}

fn samplesOf(keys: Sample) -> vec4u {
  return select(keys, select(keys ^ SIGN, ~keys, keys < SIGN), RESULT_FORMAT == F32);
}

fn floatsOf(keys: Sample) -> vec4u {
  let bits = samplesOf(keys);
  return vec4u(bits.rgb, select(bits.a, bitcast<u32>(1.0f), OPAQUE));
}

fn storeSamples(place: vec2u, quad: array<Sample, 4>) {
  let index = place.y * resultView.pitch + place.x;
  if (RESULT_CHANNELS == 1) {
    resultStoreSamples(place, samplesOf(Sample(quad[0].x, quad[1].x, quad[2].x, quad[3].x)));
  } else if (RESULT_FORMAT == U8) {
    resultStoreVector(index, vec4u(wordOf(quad[0]), wordOf(quad[1]), wordOf(quad[2]), wordOf(quad[3])));
  } else if (RESULT_FORMAT == U16) {
    resultStoreVector(2 * index, vec4u(halvesOf(quad[0]), halvesOf(quad[1])));
    resultStoreVector(2 * index + 1, vec4u(halvesOf(quad[2]), halvesOf(quad[3])));
  } else {
    resultStoreVector(4 * index, floatsOf(quad[0]));
    resultStoreVector(4 * index + 1, floatsOf(quad[1]));
    resultStoreVector(4 * index + 2, floatsOf(quad[2]));
    resultStoreVector(4 * index + 3, floatsOf(quad[3]));
  }
}
