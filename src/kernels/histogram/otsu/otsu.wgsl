// White where luma's level is above the one that otsu-level.wgsl found.

#import levelsOf, lumaLevel from kernel-kit/color/levels
#expect FORMAT

var<storage, read> level: u32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(vec3f(f32(lumaLevel(levelsOf(color, FORMAT)) > level)), color.a);
}
