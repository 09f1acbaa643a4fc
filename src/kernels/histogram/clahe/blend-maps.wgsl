// A pointwise step that shifts each colour as the four maps around it shift its luma.

#import CLAHE_BINS, U8 from abi
#import lumaOf from kernel-kit/color/luma
#import unpackU16, unpackU8 from kernel-kit/image/pixels
#expect FORMAT

var<storage, read> maps: array<u32>;
var<uniform> across: f32;
var<uniform> down: f32;
var<uniform> tilesPerColumn: f32;
var<uniform> tilesPerRow: f32;

fn deepEntry(index: u32) -> vec4f {
  return unpackU16(vec2u(maps[2 * index], maps[2 * index + 1]));
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let place = clamp(vec2f(position) * vec2f(tilesPerColumn, tilesPerRow) - 0.5, vec2f(), vec2f(across, down) - 1);
  let tile = floor(place);
  let start = (tile.y * across + tile.x) * CLAHE_BINS;

  var luma = saturate(lumaOf(color.rgb)) * (CLAHE_BINS - 1);
  var corners: vec4f;
  if (FORMAT == U8) {
    // The lumas of bytes are whole thousandths, so half of one covers the rounding of floats.
    luma = floor(luma + 0.5005);
    corners = unpackU8(maps[u32(start + luma)]);
  } else {
    let bin = min(u32(luma), CLAHE_BINS - 2);
    corners = mix(deepEntry(u32(start) + bin), deepEntry(u32(start) + bin + 1), luma - f32(bin));
  }
  let rows = mix(corners.xz, corners.yw, place.x - tile.x);
  return vec4f(color.rgb + (mix(rows.x, rows.y, place.y - tile.y) - luma * (1.0 / (CLAHE_BINS - 1))), color.a);
}
