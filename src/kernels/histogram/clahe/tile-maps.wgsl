// A workgroup for each tile, and a thread for each bin. A vector holds the tile and its three neighbours.

#import CLAHE_BINS from abi
#import scaleExactly from kernel-kit/math/scale-exactly
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import runningTotals from kernel-kit/workgroup/running-totals
#expect LEVELS

var<storage, read> counts: array<u32>;
var<storage, read_write> result: array<u32>;
var<uniform> tiles: vec2u;
var<uniform> limits: Limits;

struct Limits {
  clip: f32,
  // The host works out the limit of a tile with no transparent pixel, in float64.
  area: u32,
  ofArea: u32,
}

fn levelFor(seen: u32, area: u32, bin: u32) -> u32 {
  let scaled = scaleExactly(seen, area);
  // A tile with nothing to count changes nothing.
  return select(scaled.x + u32(scaled.y >= area - scaled.y), bin * ((LEVELS - 1) / (CLAHE_BINS - 1)), area == 0);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) bin: u32) {
  let columns = min(id.x % tiles.x + vec4u(0, 1, 0, 1), vec4u(tiles.x - 1));
  let rows = min(id.x / tiles.x + vec4u(0, 0, 1, 1), vec4u(tiles.y - 1));
  let at = (rows * tiles.x + columns) * CLAHE_BINS + bin;
  let own = vec4u(counts[at.x], counts[at.y], counts[at.z], counts[at.w]);

  let area = runningTotals(bin, own).whole;
  let limit = select(vec4u(vec4f(area) * limits.clip * (1.0 / CLAHE_BINS)), vec4u(limits.ofArea), area == vec4u(limits.area));
  let kept = min(own, max(limit, vec4u(1)));
  let totals = runningTotals(bin, kept);
  let excess = area - totals.whole;
  let remainder = excess % CLAHE_BINS;
  let spacing = CLAHE_BINS / max(remainder, vec4u(1));
  let seen = totals.before + kept + (bin + 1) * (excess / CLAHE_BINS) + min(remainder, bin / spacing + 1);

  var levels = vec4u();
  for (var i = 0; i < 4; i++) {
    levels[i] = levelFor(seen[i], area[i], bin);
  }
  if (LEVELS == CLAHE_BINS) {
    result[at.x] = dot(levels, vec4u(1, 1 << 8, 1 << 16, 1 << 24));
  } else {
    result[2 * at.x] = levels.x | (levels.y << 16);
    result[2 * at.x + 1] = levels.z | (levels.w << 16);
  }
}
