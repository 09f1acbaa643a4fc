// gaussian.wgsl for one channel. A vector's lanes are four columns on the way down and four rows on the way across, so
// each axis is the same sweep as for RGBA, with a transposition in registers after it.

#import TRANSPARENT from abi
#import SOURCE_BORDER, sourceColumn, sourceRow, sourceValues, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStoreValues from kernel-kit/image/output as result
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#import finish from ./finish
#import radius, RUN, Sums from ./kernel
#import acrossSweep from ./sweep as across
#import downSweep from ./sweep as down
#expect fromStored, Stored, STORED_SCALE, toStored

const COLUMNS = 4 * WORKGROUP_X;
const BANDS = RUN / 4;

var<uniform> tileWidth: u32;
// Bands of four rows.
var<workgroup> tile: array<array<Stored, COLUMNS + COLUMNS / 8>, BANDS>;

// Threads side by side write 4 columns apart, and read 8 apart. A gap after every 8 puts both in different banks.
fn slotOf(column: u32) -> u32 {
  return column + column / 8;
}

fn downTap(start: vec2i, tap: i32) -> vec4f {
  let row = sourceRow(start.y + tap);
  if (SOURCE_BORDER == TRANSPARENT) {
    if (row < 0) {
      return vec4f();
    }
  }
  return sourceValues(u32(row) * sourceView.pitch + u32(start.x));
}

fn acrossTap(start: vec2i, tap: i32) -> vec4f {
  return fromStored(tile[start.y][slotOf(u32(start.x + tap))]);
}

// `corner` is the tile's, and lies at the start of one of the source's quads. First each thread takes a quad of columns.
// Then the columns outside the source, of which a side has fewer than SIDE, are taken by a thread each.
fn blurColumns(corner: vec2i, lane: i32) {
  const SIDE = 32;
  let inside = vec2i(0, sourceView.size.x) + sourceView.origin.x - corner.x;
  for (var round = 0; round < 2; round++) {
    let outside = select(inside.y + lane - SIDE, inside.x - 1 - lane, lane < SIDE);
    let x = select(outside, 4 * lane, round == 0);
    let isWanted = select(lane < 2 * SIDE, inside.x <= x && x < inside.y, round == 0);
    if (!isWanted || x < 0 || x >= COLUMNS) {
      continue;
    }
    let column = sourceColumn(corner.x + x);
    let sums = downSweep(vec2i(max(column, 0) / 4, corner.y));
    @unroll for (var band = 0; band < BANDS; band++) {
      let columns = transposedFour(sums, band);
      @unroll for (var i = 0; i < 4; i++) {
        if (round == 0 && x + i < inside.y) {
          tile[band][slotOf(u32(x + i))] = toStored(columns[i]);
        } else if (round == 1 && i == max(column, 0) % 4) {
          tile[band][slotOf(u32(x))] = toStored(select(columns[i], vec4f(), column < 0));
        }
      }
    }
  }
}

fn blurRuns(start: vec2i, place: vec2u) {
  let sums = acrossSweep(start);
  @unroll for (var quad = 0; quad < RUN / 4; quad++) {
    let rows = transposedFour(sums, quad);
    @unroll for (var y = 0; y < 4; y++) {
      let at = place + vec2u(u32(quad), u32(y));
      if (resultHas(at)) {
        var grays = vec4f();
        @unroll for (var x = 0; x < 4; x++) {
          grays[x] = finish(vec4f(rows[y][x] * (1.0 / STORED_SCALE)), resultPosition(at) + vec2i(x, 0)).r;
        }
        resultStoreValues(at, grays);
      }
    }
  }
}

fn transposedFour(sums: Sums, index: i32) -> mat4x4f {
  return transpose(mat4x4f(sums[4 * index], sums[4 * index + 1], sums[4 * index + 2], sums[4 * index + 3]));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let corner = workgroupAt(id) * vec2u(tileWidth / 4, RUN);
  let first = resultPosition(corner) - radius();
  let lead = (first.x - sourceView.origin.x) & 3;
  blurColumns(first - vec2i(lead, 0), i32(lane));
  workgroupBarrier();

  let band = lane / (WORKGROUP_X / BANDS);
  let x = lane % (WORKGROUP_X / BANDS) * RUN;
  let place = corner + vec2u(x / 4, 4 * band);
  if (x < tileWidth && resultHas(place)) {
    blurRuns(vec2i(i32(x) + lead, i32(band)), place);
  }
}
