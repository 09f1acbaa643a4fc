// Takes colours through a curve for each channel.

#import moveTowards from ./lut
#import throughCurves from ./through-curves

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return moveTowards(color, throughCurves(color.rgb));
}
