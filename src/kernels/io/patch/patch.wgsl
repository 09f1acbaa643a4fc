// One step of an indexed animation: start from the canvas below, clear one rectangle, and draw a patch over another.

var<storage, read> palette: array<u32, 256>;
// Rectangles, as x, y, width and height.
var<uniform> cleared: vec4i;
var<uniform> drawn: vec4i;

fn isInside(position: vec2i, rectangle: vec4i) -> bool {
  return all(position >= rectangle.xy) && all(position < rectangle.xy + rectangle.zw);
}

// The indices come as an image, four to a pixel.
fn indexAt(place: vec2i) -> u32 {
  return u32(round(255 * indicesPixel(vec2i(place.x / 4, place.y))[place.x % 4]));
}

fn colorAt(position: vec2i) -> vec4f {
  if (isInside(position, drawn)) {
    let color = palette[indexAt(position - drawn.xy)];
    if (color != 0) {
      return unpack4x8unorm(color);
    }
  }
  return select(belowPixel(position), vec4f(), isInside(position, cleared));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  var quad: Quad;
  for (var i = 0; i < 4; i++) {
    quad[i] = colorAt(resultPosition(place) + vec2i(i, 0));
  }
  resultStore(place, quad);
}
