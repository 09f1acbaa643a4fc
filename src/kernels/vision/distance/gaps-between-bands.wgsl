// For each band of a column, the gap from its top row up to the nearest background above the band, and that from its
// bottom row down. A thread sweeps a quad of columns both ways at once.

#import NO_BACKGROUND from abi
#import columnsSamples, columnsView from kernel-kit/image/input as columns
#import aboveStoreSamples from kernel-kit/image/output as above
#import belowStoreSamples from kernel-kit/image/output as below
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = threadAt(id).x;
  if (quad >= columnsView.pitch) {
    return;
  }
  let bands = u32(columnsView.size.y);
  var up = vec4u(NO_BACKGROUND);
  var down = up;
  for (var upper = 0u; upper < bands; upper++) {
    let lower = bands - 1 - upper;
    let upperWords = columnsSamples(upper * columnsView.pitch + quad);
    let lowerWords = columnsSamples(lower * columnsView.pitch + quad);
    aboveStoreSamples(vec2u(quad, upper), up);
    belowStoreSamples(vec2u(quad, lower), down);
    up = countLeadingZeros(upperWords) + select(vec4u(1), up, upperWords == vec4u());
    down = countTrailingZeros(lowerWords) + select(vec4u(1), down, lowerWords == vec4u());
  }
}
