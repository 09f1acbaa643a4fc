// Writes an image of any layout, a quad at a time. It is a template, like input.wgsl: imported `as result`, it has
// `resultStore` and so on.

#import U16, U8 from abi
#import packSamples, packU16, packValues, Quad, View from ./pixels
#expect IMAGE_CHANNELS, IMAGE_ELEMENT, IMAGE_FORMAT, IMAGE_WORDS

var<storage, read_write> image: array<IMAGE_ELEMENT>;
var<uniform> imageView: View;

// A place in the buffer is counted in quads across and rows down.
fn imageHas(place: vec2u) -> bool {
  return place.x < imageView.pitch && place.y < u32(imageView.size.y);
}

// Where the quad's first pixel lies in the whole picture.
fn imagePosition(place: vec2u) -> vec2i {
  return imageView.origin + vec2i(place) * vec2i(4, 1);
}

// One channel is taken from red.
fn imageStore(place: vec2u, quad: Quad) {
  let index = place.y * imageView.pitch + place.x;
  if (IMAGE_CHANNELS == 1) {
    imageStoreValues(place, transpose(quad)[0]);
  } else if (IMAGE_CHANNELS == 3) {
    imageStoreVector(3 * index, packValues(vec4f(quad[0].rgb, quad[1].r), IMAGE_FORMAT));
    imageStoreVector(3 * index + 1, packValues(vec4f(quad[1].gb, quad[2].rg), IMAGE_FORMAT));
    imageStoreVector(3 * index + 2, packValues(vec4f(quad[2].b, quad[3].rgb), IMAGE_FORMAT));
  } else if (IMAGE_FORMAT == U8) {
    imageStoreVector(index, vec4u(pack4x8unorm(quad[0]), pack4x8unorm(quad[1]), pack4x8unorm(quad[2]), pack4x8unorm(quad[3])));
  } else if (IMAGE_FORMAT == U16) {
    imageStoreVector(2 * index, vec4u(packU16(quad[0]), packU16(quad[1])));
    imageStoreVector(2 * index + 1, vec4u(packU16(quad[2]), packU16(quad[3])));
  } else {
    imageStoreVector(4 * index, bitcast<vec4u>(quad[0]));
    imageStoreVector(4 * index + 1, bitcast<vec4u>(quad[1]));
    imageStoreVector(4 * index + 2, bitcast<vec4u>(quad[2]));
    imageStoreVector(4 * index + 3, bitcast<vec4u>(quad[3]));
  }
}

// These two are for one channel.
fn imageStoreValues(place: vec2u, values: vec4f) {
  imageStoreVector(place.y * imageView.pitch + place.x, packValues(values, IMAGE_FORMAT));
}

fn imageStoreSamples(place: vec2u, samples: vec4u) {
  imageStoreVector(place.y * imageView.pitch + place.x, packSamples(samples, IMAGE_FORMAT));
}

// An element of fewer than four words takes the first ones, so those are assigned last.
fn imageStoreVector(index: u32, words: vec4u) {
  var element: IMAGE_ELEMENT;
  element[3 % IMAGE_WORDS] = words.w;
  element[2 % IMAGE_WORDS] = words.z;
  element[1 % IMAGE_WORDS] = words.y;
  element[0] = words.x;
  image[index] = element;
}
