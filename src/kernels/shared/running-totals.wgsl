// Four running sums across a workgroup of one row. Every thread must call it.

var<workgroup> laneTotals: array<vec4u, WORKGROUP_X>;

struct Totals {
  // Of the threads before this one.
  before: vec4u,
  whole: vec4u,
}

fn runningTotals(lane: u32, own: vec4u) -> Totals {
  var total = own;
  for (var reach = 1u; reach <= WORKGROUP_X; reach *= 2) {
    workgroupBarrier();
    laneTotals[lane] = total;
    workgroupBarrier();
    if (lane >= reach) {
      total += laneTotals[lane - reach];
    }
  }
  return Totals(total - own, laneTotals[WORKGROUP_X - 1]);
}
