// Sums each component's pixels and their coordinates, and finds its bounds. All of those start from 0, so the left and
// the top are kept inverted, as maxima. The sums of coordinates have 64 bits.

#import SUM_AREA, SUM_NOT_LEFT, SUM_X, SUM_Y, SUMS_PER_REGION from abi
#import ENTRIES, main, Run from kernels/vision/components/tally-runs

var<storage, read_write> sums: array<atomic<u32>>;
var<uniform> capacity: u32;

// The area, and the sums of x and of y from the tile's corner.
var<workgroup> entrySums: array<array<atomic<u32>, 3>, ENTRIES>;
var<workgroup> entryBounds: array<array<atomic<u32>, 4>, ENTRIES>;

fn sumsOf(run: Run, corner: vec2u) -> vec3u {
  return run.length * vec3u(1, run.start - corner) + vec3u(0, run.length * (run.length - 1) / 2, 0);
}

fn boundsOf(run: Run) -> vec4u {
  return vec4u(~run.start, run.start + vec2u(run.length, 1));
}

fn addWide(at: u32, low: u32, high: u32) {
  let carried = high + u32(atomicAdd(&sums[at], low) > ~low);
  if (carried != 0) {
    atomicAdd(&sums[at + 1], carried);
  }
}

// Adds area × corner + rest. A tile's area has fewer than 16 bits, so each half of the corner makes a product that fits.
fn addCoordinates(at: u32, area: u32, corner: u32, rest: u32) {
  let lower = area * (corner & 0xffff) + rest;
  let upper = area * (corner >> 16) + (lower >> 16);
  addWide(at, (upper << 16) | (lower & 0xffff), upper >> 16);
}

fn addPart(component: u32, part: vec3u, bounds: vec4u, corner: vec2u) {
  if (component >= capacity) {
    return;
  }
  let first = SUMS_PER_REGION * component;
  atomicAdd(&sums[first + SUM_AREA], part.x);
  addCoordinates(first + SUM_X, part.x, corner.x, part.y);
  addCoordinates(first + SUM_Y, part.x, corner.y, part.z);
  @unroll for (var i = 0; i < 4; i++) {
    atomicMax(&sums[first + SUM_NOT_LEFT + u32(i)], bounds[i]);
  }
}

fn addToComponent(component: u32, run: Run) {
  addPart(component, sumsOf(run, run.start), boundsOf(run), run.start);
}

fn addToEntry(entry: u32, run: Run, corner: vec2u) {
  let part = sumsOf(run, corner);
  let bounds = boundsOf(run);
  @unroll for (var i = 0; i < 3; i++) {
    atomicAdd(&entrySums[entry][i], part[i]);
  }
  @unroll for (var i = 0; i < 4; i++) {
    atomicMax(&entryBounds[entry][i], bounds[i]);
  }
}

fn flushEntry(entry: u32, component: u32, corner: vec2u) {
  var part = vec3u();
  var bounds = vec4u();
  @unroll for (var i = 0; i < 3; i++) {
    part[i] = atomicLoad(&entrySums[entry][i]);
  }
  @unroll for (var i = 0; i < 4; i++) {
    bounds[i] = atomicLoad(&entryBounds[entry][i]);
  }
  addPart(component, part, bounds, corner);
}
