// A Gaussian's weights, in the shape that sweep.wgsl takes them.

#expect FIXED_RADIUS

// Outputs a thread, along each axis.
const RUN = 8;
const END = RUN - 1;
const GROUP = 6;

var<uniform> anyRadius: i32;
// Row g has the kernel's weights from number GROUP * g on. The kernel is symmetric, so row 0 serves both ends.
var<uniform> weights: array<array<vec4f, 4>, 7>;

alias Sums = array<vec4f, RUN>;

// A multiple of 3, so that the taps between a sweep's ends fall into whole groups. A shader that is not made for one
// radius serves them all, with the same results, in a fifth more time on an H100.
fn radius() -> i32 {
  if (FIXED_RADIUS > 0) {
    return FIXED_RADIUS;
  }
  return anyRadius;
}
