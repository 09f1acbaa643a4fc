// Stores two samples of each kind, in turn, in one plane.

#import blueStoreSamples from kernel-kit/image/output as blue

fn storeChroma(place: vec2u, cb: vec4u, cr: vec4u) {
  blueStoreSamples(place, vec4u(cb.x, cr.x, cb.y, cr.y));
}
