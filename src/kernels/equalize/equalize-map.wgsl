// One workgroup for each channel turns its counts into a map from level to new value. Each thread has a run of bins.

var<storage, read> counts: array<u32>;
var<storage, read_write> map: array<f32>;
var<uniform> stretches: u32;

var<workgroup> runTotals: array<u32, WORKGROUP_X>;
var<workgroup> firstUsed: atomic<u32>;

const RUN = LEVELS / WORKGROUP_X;
const TOP = LEVELS - 1;

// The quotient and remainder of TOP × part / whole. That product can pass 32 bits, so this is long division: TOP is all
// ones, and each of its bits doubles the result and adds `part` once more.
fn scaleExactly(part: u32, whole: u32) -> vec2u {
  var result = vec2u();
  for (var bit = 1u; bit < LEVELS; bit *= 2) {
    result = addBelow(vec2u(2 * result.x, result.y), result.y, whole);
    result = addBelow(result, part, whole);
  }
  return result;
}

// Adds `amount` to a remainder, and carries into the quotient.
fn addBelow(result: vec2u, amount: u32, whole: u32) -> vec2u {
  let room = whole - result.y;
  return select(vec2u(result.x, result.y + amount), vec2u(result.x + 1, amount - room), amount >= room);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let channel = id.x * LEVELS;
  let start = channel + lane * RUN;
  var runTotal = 0u;
  for (var i = start; i < start + RUN; i++) {
    if (runTotal == 0 && counts[i] > 0) {
      // Counted from the top, because workgroup memory starts at zero.
      atomicMax(&firstUsed, TOP - (i - channel));
    }
    runTotal += counts[i];
  }

  runTotals[lane] = runTotal;
  for (var reach = 1u; reach < WORKGROUP_X; reach *= 2) {
    workgroupBarrier();
    let earlier = select(0, runTotals[lane - min(reach, lane)], lane >= reach);
    workgroupBarrier();
    runTotals[lane] += earlier;
  }
  workgroupBarrier();

  let skipped = stretches * counts[channel + TOP - atomicLoad(&firstUsed)];
  let whole = runTotals[WORKGROUP_X - 1] - skipped;
  var seen = runTotals[lane] - runTotal;
  for (var i = start; i < start + RUN; i++) {
    seen += counts[i];
    let scaled = scaleExactly(seen - min(seen, skipped), whole);
    let level = scaled.x + stretches * u32(scaled.y >= whole - scaled.y);
    map[i] = select(f32(level) / TOP, UNMAPPED, whole == 0);
  }
}
