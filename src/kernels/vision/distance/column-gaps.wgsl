// Each pixel's gap to the nearest background in its own column, as a u16. A row's padding has none.

#import NO_GAP from abi
#import aboveSamples from kernel-kit/image/input as above
#import belowSamples from kernel-kit/image/input as below
#import columnsSamples, columnsView from kernel-kit/image/input as columns
#import resultHas, resultPosition, resultStoreSamples, resultView from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let y = u32(resultPosition(place).y);
  let index = (y / 32 - u32(columnsView.origin.y)) * columnsView.pitch + place.x;
  let row = y % 32;
  let upper = columnsSamples(index) << vec4u(31 - row);
  let lower = columnsSamples(index) >> vec4u(row);
  let up = select(countLeadingZeros(upper), aboveSamples(index) + row, upper == vec4u());
  let down = select(countTrailingZeros(lower), belowSamples(index) + 31 - row, lower == vec4u());
  let isPadding = 4 * place.x + vec4u(0, 1, 2, 3) >= vec4u(u32(resultView.size.x));
  resultStoreSamples(place, select(min(min(up, down), vec4u(NO_GAP)), vec4u(NO_GAP), isPadding));
}
