// A pointwise step that looks each level up in the map.

#import U8, UNMAPPED from abi
#import levelsOf, lumaLevel from kernel-kit/color/levels
#expect BY_LUMA, FORMAT

const LEVELS = select(65536u, 256u, FORMAT == U8);

var<storage, read> map: array<f32>;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let levels = levelsOf(color, FORMAT);
  if (BY_LUMA) {
    let luma = lumaLevel(levels);
    let mapped = map[luma];
    return vec4f(color.rgb + select(mapped - f32(luma) / f32(LEVELS - 1), 0, mapped == UNMAPPED), color.a);
  }
  let mapped = vec3f(map[levels.r], map[LEVELS + levels.g], map[2 * LEVELS + levels.b]);
  return vec4f(select(mapped, color.rgb, mapped == vec3f(UNMAPPED)), color.a);
}
