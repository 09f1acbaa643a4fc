// Whole-number levels, for counting and for tables: 256 of them on u8, and 65,536 on deeper images.

#import F32, U8 from abi

fn levelsOf(color: vec4f, format: i32) -> vec4u {
  if (format == F32) {
    return min(vec4u(saturate(color) * 65536), vec4u(65535));
  }
  // The half keeps a stored level that came back as 6.9999 out of the bin below.
  return vec4u(color * select(65535.0, 255.0, format == U8) + 0.5);
}

fn lumaLevel(levels: vec4u) -> u32 {
  return (299 * levels.r + 587 * levels.g + 114 * levels.b + 500) / 1000;
}
