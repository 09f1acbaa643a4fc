// Fades from the original to the edited image, whose colour this step is given, by the product of several masks.

#import grayOf from kernel-kit/color/luma
#import guidePixel from kernel-kit/image/input as guide
#import maskPixel from kernel-kit/image/input as mask
#import originalPixel from kernel-kit/image/input as original
#import mixed from kernels/arithmetic/mix/mixed
#import toOklab from ../oklab

// A mask that is not in use has values that make it 1 everywhere. Positions are in pixels.
// The linear gradient's progress, from 0 to 1, is the dot product of this with (x, y, 1).
var<uniform> linear: vec3f;
var<uniform> center: vec2f;
var<uniform> perRadius: vec2f;
var<uniform> feather: f32;
var<uniform> lumaRange: vec2f;
var<uniform> usesColor: u32;
var<uniform> toCones: mat3x3f;
var<uniform> wanted: vec3f;
var<uniform> tolerance: f32;
var<uniform> softness: f32;
// The result's share is the first of these where the masks are 0, and the second where they are 1.
var<uniform> shares: vec2f;

// 1 up to an `excess` of 0, and 0 from `width` on.
fn fading(excess: f32, width: f32) -> f32 {
  return 1 - smoothstep(0, 1, excess / width);
}

fn rangesOf(color: vec3f) -> f32 {
  let luma = saturate(grayOf(color));
  var cover = fading(max(lumaRange.x - luma, luma - lumaRange.y), softness);
  if (usesColor != 0) {
    // One surface varies far more in lightness than in hue.
    cover *= fading(length((toOklab(color, toCones) - wanted) * vec3f(0.5, 2.5, 2.5)) - tolerance, softness);
  }
  return cover;
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let place = vec2f(position) + 0.5;
  let gradients = fading(dot(linear, vec3f(place, 1)), 1) * fading(length((place - center) * perRadius) - 1 + feather, feather);
  let drawn = maskPixel(position);
  let cover = gradients * rangesOf(guidePixel(position).rgb) * saturate(grayOf(drawn.rgb) * drawn.a);
  return mixed(originalPixel(position), color, mix(shares.x, shares.y, cover));
}
