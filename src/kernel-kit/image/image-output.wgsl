// A template: image.ts puts the binding's name in place of "image".

var<storage, read_write> image: array<vec4u>;
var<uniform> imageView: View;

// A place in the buffer is counted in quads across and rows down.
fn imageHas(place: vec2u) -> bool {
  return place.x < imageView.pitch && place.y < u32(imageView.size.y);
}

// Where the quad's first pixel lies in the whole picture.
fn imagePosition(place: vec2u) -> vec2i {
  return imageView.origin + vec2i(place) * vec2i(4, 1);
}

fn imageStore(place: vec2u, quad: Quad) {
  let index = place.y * imageView.pitch + place.x;
  if (IMAGE_FORMAT == U8) {
    image[index] = vec4u(pack4x8unorm(quad[0]), pack4x8unorm(quad[1]), pack4x8unorm(quad[2]), pack4x8unorm(quad[3]));
  } else if (IMAGE_FORMAT == U16) {
    image[2 * index] = vec4u(packU16(quad[0]), packU16(quad[1]));
    image[2 * index + 1] = vec4u(packU16(quad[2]), packU16(quad[3]));
  } else {
    image[4 * index] = bitcast<vec4u>(quad[0]);
    image[4 * index + 1] = bitcast<vec4u>(quad[1]);
    image[4 * index + 2] = bitcast<vec4u>(quad[2]);
    image[4 * index + 3] = bitcast<vec4u>(quad[3]);
  }
}
