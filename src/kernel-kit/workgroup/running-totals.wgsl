// Four running sums across a workgroup of one row. Every thread must call it. Two levels of plain loops need two
// barriers, where doubling needs sixteen, and barriers are what software drivers are slowest at.

#import WORKGROUP_X from ./grid

const LANES_PER_GROUP = 16;
const LANE_GROUPS = WORKGROUP_X / LANES_PER_GROUP;

var<workgroup> laneValues: array<vec4u, WORKGROUP_X>;
var<workgroup> groupTotals: array<vec4u, LANE_GROUPS>;

struct Totals {
  // Of the threads before this one.
  before: vec4u,
  whole: vec4u,
}

fn runningTotals(lane: u32, own: vec4u) -> Totals {
  var totals = Totals();
  laneValues[lane] = own;
  workgroupBarrier();
  for (var earlier = lane - lane % LANES_PER_GROUP; earlier < lane; earlier++) {
    totals.before += laneValues[earlier];
  }
  if ((lane + 1) % LANES_PER_GROUP == 0) {
    groupTotals[lane / LANES_PER_GROUP] = totals.before + own;
  }
  workgroupBarrier();
  for (var group = 0u; group < LANE_GROUPS; group++) {
    totals.before += select(vec4u(), groupTotals[group], group < lane / LANES_PER_GROUP);
    totals.whole += groupTotals[group];
  }
  return totals;
}
