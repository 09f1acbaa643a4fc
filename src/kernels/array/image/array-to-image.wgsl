// Makes pixels of an array's elements, in reading order. Past the array's end, all is 0.

#import ELEMENT_F32, ELEMENT_I32, PART_PACKED, PART_RGBA from abi
#import ELEMENT from kernel-kit/array/elements
#import main from kernel-kit/image/each-pixel
#import resultView from kernel-kit/image/output as result
#expect PART

var<storage, read> source: array<u32>;
var<storage, read> elementCount: u32;
var<uniform> perLevel: f32;

fn elementAt(index: u32) -> u32 {
  return select(0, source[min(index, arrayLength(&source) - 1)], index < elementCount);
}

fn valueAt(index: u32) -> f32 {
  let element = elementAt(index);
  if (ELEMENT == ELEMENT_F32) {
    return bitcast<f32>(element);
  }
  return select(f32(element), f32(bitcast<i32>(element)), ELEMENT == ELEMENT_I32) * perLevel;
}

fn pixelAt(position: vec2i) -> vec4f {
  let pixel = u32(position.y) * u32(resultView.size.x) + u32(position.x);
  if (PART == PART_PACKED) {
    return unpack4x8unorm(elementAt(pixel));
  }
  if (PART == PART_RGBA) {
    return vec4f(valueAt(4 * pixel), valueAt(4 * pixel + 1), valueAt(4 * pixel + 2), valueAt(4 * pixel + 3));
  }
  return vec4f(vec3f(valueAt(pixel)), 1);
}
