// A template: kernel-shader.ts fills in the words in capitals. It stands in for a texture, over an image's buffer.
// It sits beside a user's declarations, which may hide any short built-in name such as `min` or `all`, so it uses none.

#expect ACCESS, EXTENT, SLOT, STORED, UNPACKED

@group(0) @binding(SLOT) var<storage, ACCESS> IMAGE_pixels: array<STORED>;

fn IMAGE_textureDimensions(level: i32) -> vec2u {
  return EXTENT.xy;
}

fn IMAGE_has(at: vec2u) -> bool {
  return at.x < EXTENT.x && at.y < EXTENT.y;
}

fn IMAGE_textureLoad(position: vec2i, level: i32) -> vec4f {
  let at = vec2u(position);
  if (!IMAGE_has(at)) {
    return vec4f();
  }
  let stored = IMAGE_pixels[at.y * EXTENT.z + at.x];
  return UNPACKED;
}
