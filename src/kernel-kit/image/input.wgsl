// Reads an image of any layout. It is a template: imported `as source`, it has `sourcePixel`, `sourceQuad` and so on.
// RGBA is bound as 16-byte vectors. Any other layout is bound in groups of four samples, so a quad is one group of
// greys or three of RGB.

#import CLAMP, TRANSPARENT, U16, U8 from abi
#import foldIndex, Quad, unpackSamples, unpackU16, unpackU8, unpackValues, View from ./pixels
#expect IMAGE_BORDER, IMAGE_CHANNELS, IMAGE_ELEMENT, IMAGE_FORMAT, IMAGE_WORDS

var<storage, read> image: array<IMAGE_ELEMENT>;
var<uniform> imageView: View;

// From a place in the whole picture to a column or row of the buffer, through the border.
fn imageColumn(x: i32) -> i32 {
  return imageFold(x - imageView.origin.x, imageView.size.x);
}

fn imageRow(y: i32) -> i32 {
  return imageFold(y - imageView.origin.y, imageView.size.y);
}

// The usual borders are told apart here, so that a driver does not inline all of `foldIndex` at each load.
fn imageFold(index: i32, size: i32) -> i32 {
  if (IMAGE_BORDER == CLAMP) {
    return clamp(index, 0, size - 1);
  }
  if (IMAGE_BORDER == TRANSPARENT) {
    return select(-1, index, u32(index) < u32(size));
  }
  return foldIndex(index, size, IMAGE_BORDER);
}

fn imagePixel(position: vec2i) -> vec4f {
  if (IMAGE_BORDER == TRANSPARENT && IMAGE_CHANNELS == 4 && IMAGE_FORMAT == U8) {
    // The usual layer. With no branch round the load, a quad's four are in flight together.
    let at = vec2u(position - imageView.origin);
    let isInside = all(at < vec2u(imageView.size));
    let word = imageWord(select(0, at.y * imageView.pitch + at.x / 4, isInside), at.x % 4);
    return unpackU8(select(0, word, isInside));
  }
  return imageAt(imageColumn(position.x), imageRow(position.y));
}

// One channel comes as an opaque grey.
fn imageAt(column: i32, row: i32) -> vec4f {
  if (IMAGE_BORDER == TRANSPARENT) {
    if (column < 0 || row < 0) {
      return vec4f();
    }
  }
  let start = u32(row) * imageView.pitch;
  let x = u32(column);
  if (IMAGE_CHANNELS == 1) {
    return vec4f(vec3f(imageValue(4 * start + x)), 1);
  }
  if (IMAGE_CHANNELS == 3) {
    let red = 3 * (4 * start + x);
    return vec4f(imageValue(red), imageValue(red + 1), imageValue(red + 2), 1);
  }
  if (IMAGE_FORMAT == U8) {
    return unpackU8(imageWord(start + x / 4, x % 4));
  }
  if (IMAGE_FORMAT == U16) {
    let pair = 2 * start + x / 2;
    return unpackU16(vec2u(imageWord(pair, x % 2 * 2), imageWord(pair, x % 2 * 2 + 1)));
  }
  return bitcast<vec4f>(imageVector(4 * start + x));
}

// By its index in the buffer: row * pitch + column / 4.
fn imageQuad(index: u32) -> Quad {
  if (IMAGE_CHANNELS == 1) {
    let grays = imageValues(index);
    return transpose(mat4x4f(grays, grays, grays, vec4f(1)));
  }
  if (IMAGE_CHANNELS == 3) {
    let a = imageValues(3 * index);
    let b = imageValues(3 * index + 1);
    let c = imageValues(3 * index + 2);
    return Quad(vec4f(a.xyz, 1), vec4f(a.w, b.xy, 1), vec4f(b.zw, c.x, 1), vec4f(c.yzw, 1));
  }
  if (IMAGE_FORMAT == U8) {
    let words = imageVector(index);
    return Quad(unpackU8(words.x), unpackU8(words.y), unpackU8(words.z), unpackU8(words.w));
  }
  if (IMAGE_FORMAT == U16) {
    let left = imageVector(2 * index);
    let right = imageVector(2 * index + 1);
    return Quad(unpackU16(left.xy), unpackU16(left.zw), unpackU16(right.xy), unpackU16(right.zw));
  }
  return Quad(
    bitcast<vec4f>(imageVector(4 * index)),
    bitcast<vec4f>(imageVector(4 * index + 1)),
    bitcast<vec4f>(imageVector(4 * index + 2)),
    bitcast<vec4f>(imageVector(4 * index + 3)),
  );
}

// A quad of a u8 image as four words of RGBA, for kernels that need no floats.
fn imageBytes(index: u32) -> vec4u {
  const OPAQUE_BLACK = vec4u(0xff000000);
  if (IMAGE_CHANNELS == 1) {
    return (imageSamples(index) * 0x010101) | OPAQUE_BLACK;
  }
  if (IMAGE_CHANNELS == 3) {
    let a = imageWord(3 * index, 0);
    let b = imageWord(3 * index + 1, 0);
    let c = imageWord(3 * index + 2, 0);
    return vec4u(a, (a >> 24) | (b << 8), (b >> 16) | (c << 16), c >> 8) | OPAQUE_BLACK;
  }
  return imageVector(index);
}

// The next four are for layouts other than RGBA. These two take a group's index, and the others a sample's.
fn imageSamples(index: u32) -> vec4u {
  return unpackSamples(imageVector(index), IMAGE_FORMAT);
}

fn imageValues(index: u32) -> vec4f {
  if (IMAGE_FORMAT == U8) {
    return unpackU8(imageWord(index, 0));
  }
  return unpackValues(imageVector(index), IMAGE_FORMAT);
}

fn imageSample(index: u32) -> u32 {
  const BITS = 8u * IMAGE_WORDS;
  let bit = index % 4 * BITS;
  return (imageWord(index / 4, bit / 32) >> (bit % 32)) & (0xffffffffu >> (32 - BITS));
}

fn imageValue(index: u32) -> f32 {
  if (IMAGE_FORMAT == U8) {
    return f32(imageSample(index)) * (1.0 / 255);
  }
  return unpackValues(vec4u(imageSample(index)), IMAGE_FORMAT).x;
}

// The buffer as it is. An element of fewer than four words repeats them.
fn imageVector(index: u32) -> vec4u {
  let words = image[index];
  return vec4u(words[0], words[1 % IMAGE_WORDS], words[2 % IMAGE_WORDS], words[3 % IMAGE_WORDS]);
}

fn imageWord(index: u32, word: u32) -> u32 {
  return image[index][word];
}
