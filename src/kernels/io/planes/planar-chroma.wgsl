// Stores four samples in each of two planes.

#import blueStoreSamples from kernel-kit/image/output as blue
#import redStoreSamples from kernel-kit/image/output as red

fn storeChroma(place: vec2u, cb: vec4u, cr: vec4u) {
  blueStoreSamples(place, cb);
  redStoreSamples(place, cr);
}
