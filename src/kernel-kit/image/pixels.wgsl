// How images lie in buffers: views, quads, borders, and samples as they are stored.

#import CLAMP, F32, TRANSPARENT, U16, U8, WRAP from abi

// The part of an image that a buffer holds: all of it, unless the pass runs in tiles.
struct View {
  origin: vec2i,
  size: vec2i,
  // In quads.
  pitch: u32,
}

// Four pixels side by side, one in each column.
alias Quad = mat4x4f;

// The last quad of a row may end in padding, which holds junk.
fn pixelsInQuad(view: View, index: u32) -> i32 {
  if (view.size.x % 4 == 0) {
    return 4;
  }
  return min(4, view.size.x - 4 * i32(index % view.pitch));
}

// Each byte is converted where it lies, and its place goes into the scale. On an H100 at 8K, five colour steps take
// 0.100 ms with this, and 0.112 with the built-in unpack4x8unorm.
fn unpackU8(word: u32) -> vec4f {
  const PLACES = vec4u(1, 1 << 8, 1 << 16, 1 << 24);
  return vec4f(vec4u(word) & (255 * PLACES)) * (1.0 / 255 / vec4f(PLACES));
}

fn unpackU16(words: vec2u) -> vec4f {
  return vec4f(unpack2x16unorm(words.x), unpack2x16unorm(words.y));
}

// Four samples from the words that hold them: one word of u8, two of u16, or four.
fn unpackSamples(words: vec4u, format: i32) -> vec4u {
  if (format == U8) {
    return (words.xxxx >> vec4u(0, 8, 16, 24)) & vec4u(0xff);
  }
  if (format == U16) {
    return (words.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
  }
  return words;
}

fn packSamples(samples: vec4u, format: i32) -> vec4u {
  if (format == U8) {
    return vec4u(samples.x | (samples.y << 8) | (samples.z << 16) | (samples.w << 24));
  }
  if (format == U16) {
    return vec4u(samples.xz | (samples.yw << vec2u(16)), 0, 0);
  }
  return samples;
}

// The same, as the floats that kernels work on.
fn unpackValues(words: vec4u, format: i32) -> vec4f {
  if (format == U8) {
    return unpackU8(words.x);
  }
  if (format == U16) {
    return unpackU16(words.xy);
  }
  return select(vec4f(words), bitcast<vec4f>(words), format == F32);
}

fn packValues(values: vec4f, format: i32) -> vec4u {
  if (format == U8) {
    return vec4u(pack4x8unorm(values));
  }
  if (format == U16) {
    return vec4u(packU16(values), 0, 0);
  }
  return select(vec4u(round(values)), bitcast<vec4u>(values), format == F32);
}

fn packU16(color: vec4f) -> vec2u {
  return vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba));
}

// The pixel that stands at `index` on an axis of `size` pixels, or -1 where there is none.
fn foldIndex(index: i32, size: i32, border: i32) -> i32 {
  if (border == CLAMP) {
    return clamp(index, 0, size - 1);
  }
  if (u32(index) < u32(size)) {
    return index;
  }
  if (border == TRANSPARENT) {
    return -1;
  }
  if (border == WRAP) {
    return select(index % size, size - 1 - (-1 - index) % size, index < 0);
  }
  let period = max(2 * size - 2, 1);
  let phase = abs(index) % period;
  return min(phase, period - phase);
}

fn premultiply(color: vec4f) -> vec4f {
  return vec4f(color.rgb * color.a, color.a);
}

fn unpremultiply(color: vec4f) -> vec4f {
  return vec4f(select(vec3f(), color.rgb / color.a, abs(color.a) > 1e-12), color.a);
}
