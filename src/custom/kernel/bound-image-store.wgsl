// Follows bound-image.wgsl where the kernel writes the image.

#expect EXTENT, IMAGE_has, IMAGE_pixels, PACKED

fn IMAGE_textureStore(position: vec2i, color: vec4f) {
  let at = vec2u(position);
  if (IMAGE_has(at)) {
    IMAGE_pixels[at.y * EXTENT.z + at.x] = PACKED;
  }
}
