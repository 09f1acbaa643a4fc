// The value of the windows' mean line at the guide's value.

#import guidePixel from kernel-kit/image/input as guide
#import interceptPixel from kernel-kit/image/input as intercept
#import slopePixel from kernel-kit/image/input as slope

fn apply(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(slopePixel(position).rgb * guidePixel(position).rgb + interceptPixel(position).rgb, color.a);
}
