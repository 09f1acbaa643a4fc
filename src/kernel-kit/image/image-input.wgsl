// A template: image.ts puts the binding's name in place of "image".

var<storage, read> image: array<vec4u>;
var<uniform> imageView: View;

// From a place in the whole picture to a column or row of the buffer, through the border.
fn imageColumn(x: i32) -> i32 {
  return foldIndex(x - imageView.origin.x, imageView.size.x, IMAGE_BORDER);
}

fn imageRow(y: i32) -> i32 {
  return foldIndex(y - imageView.origin.y, imageView.size.y, IMAGE_BORDER);
}

fn imageAt(column: i32, row: i32) -> vec4f {
  if (IMAGE_BORDER == TRANSPARENT && (column < 0 || row < 0)) {
    return vec4f();
  }
  let start = u32(row) * imageView.pitch;
  let x = u32(column);
  if (IMAGE_FORMAT == U8) {
    return unpackU8(image[start + x / 4][x % 4]);
  }
  if (IMAGE_FORMAT == U16) {
    let pair = 2 * start + x / 2;
    return unpackU16(vec2u(image[pair][x % 2 * 2], image[pair][x % 2 * 2 + 1]));
  }
  return bitcast<vec4f>(image[4 * start + x]);
}

fn imagePixel(position: vec2i) -> vec4f {
  return imageAt(imageColumn(position.x), imageRow(position.y));
}

// By its index in the buffer: row * pitch + column / 4.
fn imageQuad(index: u32) -> Quad {
  if (IMAGE_FORMAT == U8) {
    let words = image[index];
    return Quad(unpackU8(words.x), unpackU8(words.y), unpackU8(words.z), unpackU8(words.w));
  }
  if (IMAGE_FORMAT == U16) {
    let left = image[2 * index];
    let right = image[2 * index + 1];
    return Quad(unpackU16(left.xy), unpackU16(left.zw), unpackU16(right.xy), unpackU16(right.zw));
  }
  return Quad(
    bitcast<vec4f>(image[4 * index]),
    bitcast<vec4f>(image[4 * index + 1]),
    bitcast<vec4f>(image[4 * index + 2]),
    bitcast<vec4f>(image[4 * index + 3]),
  );
}
