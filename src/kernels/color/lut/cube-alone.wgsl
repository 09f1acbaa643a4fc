// Takes colours through a 3D table.

#import moveTowards from ./lut
#import throughCube from ./through-cube

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return moveTowards(color, throughCube(color.rgb));
}
