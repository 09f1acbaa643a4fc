// Each workgroup counts its share of the picture in workgroup memory, and adds its counts to the total once. Where
// there are too many bins for that, threads add straight to the total: so many bins are seldom contended.

#import F32, U8 from abi
#import levelsOf, lumaLevel from kernel-kit/color/levels
#import SOURCE_CHANNELS, SOURCE_FORMAT, sourceBytes, sourceQuad, sourceView from kernel-kit/image/input as source
#import pixelsInQuad from kernel-kit/image/pixels
#import WORKGROUP_X from kernel-kit/workgroup/grid
#expect ALPHA_SLOT, BIN_PER_LEVEL, BLUE_SLOT, GREEN_SLOT, LOCAL_COUNTERS, LUMA_SLOT, OPAQUE, RED_SLOT, SLOTS

var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> localCounts: array<atomic<u32>, max(LOCAL_COUNTERS, 1)>;
var<uniform> bins: u32;

const BATCH = 4;
const TOP_LEVEL = select(65535u, 255u, SOURCE_FORMAT == U8);

// A grey is counted in one colour's slot alone, where the workgroup can hand its counts on to the others.
// A float's luma goes by way of its level, and so may fall in another bin than the float.
const SHARES_GRAY = SOURCE_CHANNELS == 1 && SOURCE_FORMAT != F32 && LOCAL_COUNTERS > 0;
const GRAY_SLOT = max(max(RED_SLOT, GREEN_SLOT), max(BLUE_SLOT, LUMA_SLOT));

// A channel's slot is its place among the counted channels, or -1.
fn count(slot: i32, bin: u32) {
  if (slot < 0) {
    return;
  }
  let index = u32(slot) * select(bins, TOP_LEVEL + 1, BIN_PER_LEVEL) + bin;
  if (LOCAL_COUNTERS > 0) {
    atomicAdd(&localCounts[index], 1);
  } else {
    atomicAdd(&counts[index], 1);
  }
}

fn binsOf(levels: vec4u) -> vec4u {
  if (BIN_PER_LEVEL) {
    return levels;
  }
  return min(levels * bins / TOP_LEVEL, vec4u(bins - 1));
}

fn countBins(channels: vec4u, levels: vec4u) {
  count(ALPHA_SLOT, channels.a);
  if (SHARES_GRAY) {
    count(GRAY_SLOT, channels.r);
    return;
  }
  count(RED_SLOT, channels.r);
  count(GREEN_SLOT, channels.g);
  count(BLUE_SLOT, channels.b);
  count(LUMA_SLOT, binsOf(vec4u(lumaLevel(levels))).x);
}

// Bytes are counted as they are stored, with no trip through floats.
fn countWords(words: vec4u, pixels: i32) {
  @unroll for (var i = 0; i < 4; i++) {
    let levels = (vec4u(words[i]) >> vec4u(0, 8, 16, 24)) & vec4u(255);
    if (i < pixels && (OPAQUE || levels.a > 0)) {
      countBins(binsOf(levels), levels);
    }
  }
}

fn countColor(color: vec4f) {
  if (!(color.a > 0)) {
    return;
  }
  let levels = levelsOf(color, SOURCE_FORMAT);
  if (SOURCE_FORMAT == F32) {
    countBins(min(vec4u(saturate(color) * f32(bins)), vec4u(bins - 1)), levels);
  } else {
    countBins(binsOf(levels), levels);
  }
}

@compute @workgroup_size(WORKGROUP_X)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let quads = sourceView.pitch * u32(sourceView.size.y);
  let stride = workgroups.x * WORKGROUP_X;
  var first = id.x;
  if (SOURCE_FORMAT == U8) {
    // Loads go in batches, so that several are in flight at once.
    for (; first + (BATCH - 1) * stride < quads; first += BATCH * stride) {
      var words = array<vec4u, BATCH>();
      @unroll for (var i = 0; i < BATCH; i++) {
        words[i] = sourceBytes(first + u32(i) * stride);
      }
      @unroll for (var i = 0; i < BATCH; i++) {
        countWords(words[i], pixelsInQuad(sourceView, first + u32(i) * stride));
      }
    }
  }
  for (var index = first; index < quads; index += stride) {
    let pixels = pixelsInQuad(sourceView, index);
    if (SOURCE_FORMAT == U8) {
      countWords(sourceBytes(index), pixels);
    } else {
      let quad = sourceQuad(index);
      for (var i = 0; i < pixels; i++) {
        countColor(quad[i]);
      }
    }
  }

  if (LOCAL_COUNTERS > 0) {
    workgroupBarrier();
    for (var index = lane; index < SLOTS * bins; index += WORKGROUP_X) {
      let isShared = SHARES_GRAY && i32(index / bins) != ALPHA_SLOT;
      let total = atomicLoad(&localCounts[select(index, u32(max(GRAY_SLOT, 0)) * bins + index % bins, isShared)]);
      if (total > 0) {
        atomicAdd(&counts[index], total);
      }
    }
  }
}
