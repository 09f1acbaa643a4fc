// Stretches each channel's range of levels to 0..1.

#import F32 from abi
#import levelsOf from kernel-kit/color/levels
#expect FORMAT

var<storage, read> range: array<vec4f, 2>;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let lowest = range[0].rgb;
  let highest = range[1].rgb;
  // Whole levels keep a narrow range exact. A float may lie anywhere in its level, so its range ends one further on.
  let levels = select(vec3f(levelsOf(color, FORMAT).rgb), color.rgb * 65536, FORMAT == F32);
  let stretched = (levels - lowest) / (highest - lowest + f32(FORMAT == F32));
  return vec4f(select(color.rgb, stretched, highest > lowest), color.a);
}
