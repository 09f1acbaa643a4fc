// Lays the marks of a pixel's cell over it, each by the share of the pixel that it covers. cell-lists.ts has their layout.

#import MARK_AREA, MARK_BAND, MARK_BOX, CELL_LISTS_WIDTH, SHAPE_CELL from abi
#import headsPixel from kernel-kit/image/input as heads
#import marksVector, marksView from kernel-kit/image/input as marks
#import over from ../../layers/over

var<uniform> corner: vec2i;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let pixel = position % SHAPE_CELL;
  var painted = color;
  var mark = i32(headsPixel(position / SHAPE_CELL - corner).r);
  while (mark != 0) {
    let header = vec4i(vectorAt(mark + 1));
    var coverage = 1.0;
    if (header.y == MARK_AREA) {
      coverage = areaCoverage(mark + 2, header.z, pixel);
    } else if (header.y == MARK_BAND) {
      coverage = bandCoverage(mark + 2, header.z, vec2f(pixel));
    } else if (header.y == MARK_BOX) {
      coverage = boxCoverage(vectorAt(mark + 2), vec2f(pixel)) - boxCoverage(vectorAt(mark + 3), vec2f(pixel));
    }
    painted = over(vectorAt(mark) * vec4f(1, 1, 1, coverage), painted);
    mark = select(mark + header.x, 0, header.x == 0);
  }
  return painted;
}

// A tile's buffer holds only some whole rows of the lists.
fn vectorAt(index: i32) -> vec4f {
  return bitcast<vec4f>(marksVector(u32(index - marksView.origin.y * CELL_LISTS_WIDTH)));
}

// A box reaches from xy to zw. Its mark has two: the outer one, and its hole.
fn boxCoverage(box: vec4f, pixel: vec2f) -> f32 {
  let sides = saturate(box.zw - pixel) - saturate(box.xy - pixel);
  return sides.x * sides.y;
}

// Each row's winding at the cell's left side comes first. An edge, from xy to zw, adds the pixel's area to the right of it.
fn areaCoverage(start: i32, count: i32, pixel: vec2i) -> f32 {
  var winding = vectorAt(start + pixel.y / 4)[pixel.y % 4];
  for (var i = 0; i < count; i++) {
    let edge = vectorAt(start + SHAPE_CELL / 4 + i);
    let ends = clamp(edge.yw, vec2f(f32(pixel.y)), vec2f(f32(pixel.y + 1)));
    if (ends.x != ends.y) {
      let room = f32(pixel.x + 1) - (edge.x + (edge.z - edge.x) * ((ends - edge.y) / (edge.w - edge.y)));
      winding += (ends.y - ends.x) * meanOfSaturated(min(room.x, room.y), max(room.x, room.y));
    }
  }
  return min(abs(winding), 1);
}

// Over the range from `low` to `high`. Each part's length is a plain difference, so it holds for the shortest range.
fn meanOfSaturated(low: f32, high: f32) -> f32 {
  let inner = saturate(vec2f(low, high));
  let integral = (inner.y - inner.x) * (inner.x + inner.y) / 2 + (max(high, 1) - max(low, 1));
  return select(inner.x, integral / (high - low), high > low);
}

// The band's width and radius come first. A segment starts at xy, and zw leads to its end.
fn bandCoverage(start: i32, count: i32, pixel: vec2f) -> f32 {
  var least = 1e30;
  for (var i = 0; i < count; i++) {
    let segment = vectorAt(start + 1 + i);
    let offset = pixel - segment.xy;
    let gap = offset - segment.zw * saturate(dot(offset, segment.zw) / max(dot(segment.zw, segment.zw), 1e-12));
    least = min(least, dot(gap, gap));
  }
  let band = vectorAt(start);
  return saturate(min(band.x, (band.x + 1) / 2 - abs(sqrt(least) - band.y)));
}
