// One workgroup merges the others' summaries.

#import Moments from abi
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import merge, mergeWorkgroup, scratch from ./moments

var<storage, read> parts: array<Moments>;
var<storage, read_write> total: Moments;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(local_invocation_index) lane: u32) {
  var own: Moments;
  for (var i = lane; i < arrayLength(&parts); i += WORKGROUP_X) {
    own = merge(own, parts[i]);
  }
  mergeWorkgroup(own, lane);
  if (lane == 0) {
    total = scratch[0];
  }
}
