// Takes colours through curves, and then a 3D table.

#import moveTowards from ./lut
#import throughCube from ./through-cube
#import throughCurves from ./through-curves

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return moveTowards(color, throughCube(throughCurves(color.rgb)));
}
