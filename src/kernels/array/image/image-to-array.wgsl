// A thread takes four pixels in reading order, which is a quad only where rows have no padding.

#import F32, PART_LUMA, PART_PACKED, PART_RGBA from abi
#import levelsOf, lumaLevel from kernel-kit/color/levels
#import SOURCE_FORMAT, sourcePixel, sourceQuad, sourceView from kernel-kit/image/input as source
#import Quad from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#expect PART

var<storage, read_write> result: array<vec4u>;

fn pixelsFrom(first: u32) -> Quad {
  let width = u32(sourceView.size.x);
  if (width % 4 == 0) {
    return sourceQuad(first / 4);
  }
  var quad: Quad;
  for (var i = 0u; i < 4; i++) {
    quad[i] = sourcePixel(vec2i(vec2u((first + i) % width, (first + i) / width)));
  }
  return quad;
}

fn storedValues(color: vec4f) -> vec4u {
  return select(levelsOf(color, SOURCE_FORMAT), bitcast<vec4u>(color), SOURCE_FORMAT == F32);
}

fn elementOf(color: vec4f) -> u32 {
  if (PART == PART_PACKED) {
    return pack4x8unorm(color);
  }
  if (PART == PART_LUMA) {
    let luma = dot(color.rgb, vec3f(0.299, 0.587, 0.114));
    return select(lumaLevel(storedValues(color)), bitcast<u32>(luma), SOURCE_FORMAT == F32);
  }
  return storedValues(color)[PART % 4];
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixelCount = u32(sourceView.size.x * sourceView.size.y);
  let first = 4 * threadAt(id).x;
  if (first >= pixelCount) {
    return;
  }
  let quad = pixelsFrom(first);
  if (PART == PART_RGBA) {
    @unroll for (var i = 0; i < 4; i++) {
      if (first + u32(i) < pixelCount) {
        result[first + u32(i)] = storedValues(quad[i]);
      }
    }
  } else {
    result[first / 4] = vec4u(elementOf(quad[0]), elementOf(quad[1]), elementOf(quad[2]), elementOf(quad[3]));
  }
}
