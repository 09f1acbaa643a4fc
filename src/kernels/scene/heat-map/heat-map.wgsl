// Colours each tile by its count, as a share of the largest.

#import main from kernel-kit/image/each-pixel
#expect STOPS

var<storage, read> counts: array<u32>;
var<storage, read> largest: u32;
var<uniform> tileSize: u32;
var<uniform> columns: u32;

struct Ramp {
  stops: array<vec4f, STOPS>,
}

var<uniform> ramp: Ramp;

fn pixelAt(position: vec2i) -> vec4f {
  let tile = vec2u(position) / tileSize;
  return colorOf(counts[tile.y * columns + min(tile.x, columns - 1)]);
}

fn colorOf(count: u32) -> vec4f {
  let heat = f32(count) / f32(max(largest, 1)) * (STOPS - 1);
  let stop = min(u32(heat), STOPS - 2);
  return vec4f(mix(ramp.stops[stop].rgb, ramp.stops[stop + 1].rgb, heat - f32(stop)), 1);
}
