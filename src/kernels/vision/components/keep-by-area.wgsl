// Keeps the components whose areas lie in a range.

#import main from ./keep-runs
#import slotOf from ./runs

var<storage, read> labels: array<u32>;
var<storage, read> areas: array<u32>;
var<uniform> least: u32;
var<uniform> most: u32;

fn isKept(node: i32) -> bool {
  let area = areas[labels[slotOf(node)] - 1];
  return area >= least && area <= most;
}
