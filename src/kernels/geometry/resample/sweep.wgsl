// One axis, as sweeps.ts lays it out. A shader has a copy of this for each axis, with a prefix on every name.

var<storage, read> spans: array<vec2i>;
var<storage, read> weights: array<vec4f>;
var<uniform> count: u32;

// What the sweep's load number `tap` counts for in each of its four outputs. Past the sweep's end that is nothing.
fn weightsAt(sweep: u32, tap: i32) -> vec4f {
  return weights[u32(tap) * count + sweep];
}
