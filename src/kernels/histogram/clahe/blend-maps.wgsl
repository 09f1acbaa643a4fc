// A pointwise step that shifts each colour as the four maps around it shift its luma.

var<storage, read> maps: array<u32>;
var<uniform> grid: Grid;

struct Grid {
  tilesPerPixel: vec2f,
  lastTile: vec2f,
  across: f32,
}

fn deepEntry(index: u32) -> vec4f {
  return unpackU16(vec2u(maps[2 * index], maps[2 * index + 1]));
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let place = clamp(vec2f(position) * grid.tilesPerPixel - 0.5, vec2f(), grid.lastTile);
  let tile = floor(place);
  let start = (tile.y * grid.across + tile.x) * BINS;

  var luma = saturate(lumaOf(color.rgb)) * (BINS - 1);
  var corners: vec4f;
  if (FORMAT == U8) {
    // The lumas of bytes are whole thousandths, so half of one covers the rounding of floats.
    luma = floor(luma + 0.5005);
    corners = unpackU8(maps[u32(start + luma)]);
  } else {
    let bin = min(u32(luma), BINS - 2);
    corners = mix(deepEntry(u32(start) + bin), deepEntry(u32(start) + bin + 1), luma - f32(bin));
  }
  let rows = mix(corners.xz, corners.yw, place.x - tile.x);
  return vec4f(color.rgb + (mix(rows.x, rows.y, place.y - tile.y) - luma * (1.0 / (BINS - 1))), color.a);
}
