// A team of threads sums the glow on a block of 4×4 pixels, and takes the particles in turn. A Gaussian is the product
// of one across and one down, so a particle costs the block eight exponentials and not sixteen. The lists of a row of
// tiles follow one another, so the particles within reach are one run for each row, however crowded a tile is: a block
// has no list of its own to overflow.

#import Glow from abi
#import resultHas, resultPosition, resultStore from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect BATCH, TEAM

// The `Glow` of glow.ts.
var<uniform> glow: Glow;
var<uniform> tileSize: f32;
var<uniform> tiles: vec2u;
var<storage, read> positions: array<vec2f>;
var<storage, read> counts: array<u32>;
var<storage, read> offsets: array<u32>;

const STEPS = vec4f(0, 1, 2, 3);
const THREADS = WORKGROUP_X * WORKGROUP_Y;

// Each thread's share of each row of its block.
var<workgroup> shares: array<array<vec4f, THREADS>, 4>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = threadAt(id);
  let block = vec2u(thread.x / TEAM, thread.y * 4);
  let member = thread.x % TEAM;
  let sums = sumShare(vec2f(resultPosition(block)) + 0.5, member);
  @unroll for (var y = 0; y < 4; y++) {
    shares[y][lane] = sums[y];
  }
  workgroupBarrier();

  // The first four members finish a row each.
  let place = block + vec2u(0, member);
  if (member < 4 && resultHas(place)) {
    var sum: vec4f;
    @unroll for (var i = 0; i < TEAM; i++) {
      sum += shares[member][lane - member + u32(i)];
    }
    resultStore(place, Quad(colorOf(sum.x), colorOf(sum.y), colorOf(sum.z), colorOf(sum.w)));
  }
}

// `centre` is that of the block's first pixel. Each column of the result is a row of the block.
fn sumShare(centre: vec2f, member: u32) -> mat4x4f {
  let first = tileAt(centre - glow.reach);
  let last = tileAt(centre + 3 + glow.reach);
  var sums: mat4x4f;
  for (var row = first.y; row <= last.y; row++) {
    let lastTile = row * tiles.x + last.x;
    let end = offsets[lastTile] + counts[lastTile];
    for (var start = offsets[row * tiles.x + first.x] + member; start < end; start += BATCH * TEAM) {
      sums += sumBatch(centre, start, min(start + BATCH * TEAM, end));
    }
  }
  return sums;
}

fn tileAt(pixel: vec2f) -> vec2u {
  return vec2u(clamp(pixel / tileSize, vec2f(), vec2f(tiles - 1)));
}

fn sumBatch(centre: vec2f, start: u32, end: u32) -> mat4x4f {
  var sums: mat4x4f;
  for (var i = start; i < end; i += TEAM) {
    let gap = fma(-positions[i], glow.size, centre) * glow.falloff;
    let across = gap.x + STEPS * glow.falloff.x;
    let down = gap.y + STEPS * glow.falloff.y;
    let weightsAcross = exp2(-across * across);
    let weightsDown = exp2(-down * down);
    @unroll for (var y = 0; y < 4; y++) {
      sums[y] += weightsAcross * weightsDown[y];
    }
  }
  return sums;
}

fn colorOf(sum: f32) -> vec4f {
  let g = sum * glow.intensity;
  let level = min(g, 1);
  return vec4f(glow.background + glow.halo * g + glow.core * (level * sqrt(level)), 1);
}
