// One step of an indexed animation: start from the canvas below, clear one rectangle, and draw a patch over another.

#import main from kernel-kit/image/each-pixel
#import belowPixel from kernel-kit/image/input as below
#import indicesColumn, indicesRow, indicesSample, indicesView from kernel-kit/image/input as indices

var<storage, read> palette: array<u32, 256>;
// Rectangles, as x, y, width and height.
var<uniform> cleared: vec4i;
var<uniform> drawn: vec4i;

fn isInside(position: vec2i, rectangle: vec4i) -> bool {
  return all(position >= rectangle.xy) && all(position < rectangle.xy + rectangle.zw);
}

fn indexAt(place: vec2i) -> u32 {
  return indicesSample(4 * indicesView.pitch * u32(indicesRow(place.y)) + u32(indicesColumn(place.x)));
}

fn pixelAt(position: vec2i) -> vec4f {
  if (isInside(position, drawn)) {
    let color = palette[indexAt(position - drawn.xy)];
    if (color != 0) {
      return unpack4x8unorm(color);
    }
  }
  return select(belowPixel(position), vec4f(), isInside(position, cleared));
}
