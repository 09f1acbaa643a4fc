var<storage, read> source: array<u32>;
var<storage, read> elementCount: u32;
var<uniform> perLevel: f32;

fn elementAt(index: u32) -> u32 {
  return select(0, source[min(index, arrayLength(&source) - 1)], index < elementCount);
}

fn valueAt(index: u32) -> f32 {
  let element = elementAt(index);
  if (ELEMENT == FLOAT) {
    return bitcast<f32>(element);
  }
  return select(f32(element), f32(bitcast<i32>(element)), ELEMENT == SIGNED) * perLevel;
}

fn colorAt(pixel: u32) -> vec4f {
  if (CHANNELS == PACKED) {
    return unpack4x8unorm(elementAt(pixel));
  }
  if (CHANNELS == RGBA) {
    return vec4f(valueAt(4 * pixel), valueAt(4 * pixel + 1), valueAt(4 * pixel + 2), valueAt(4 * pixel + 3));
  }
  return vec4f(vec3f(valueAt(pixel)), 1);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (resultHas(place)) {
    let first = place.y * u32(resultView.size.x) + 4 * place.x;
    resultStore(place, Quad(colorAt(first), colorAt(first + 1), colorAt(first + 2), colorAt(first + 3)));
  }
}
