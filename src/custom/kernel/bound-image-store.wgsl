// Follows bound-image.wgsl where the kernel writes the image.

fn IMAGE_textureStore(position: vec2i, color: vec4f) {
  let at = vec2u(position);
  if (IMAGE_has(at)) {
    IMAGE_pixels[at.y * EXTENT.z + at.x] = PACKED;
  }
}
