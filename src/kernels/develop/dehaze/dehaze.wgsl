// Takes haze away or adds it. A hazy pixel is the scene's colour mixed with the airlight, and the haze's share shows in
// the darkest channel, which is near 0 in most clear parts of a picture (He, Sun and Tang, 2009).

#import airPixel from kernel-kit/image/input as air
#import unitDarkest from ../surroundings/brightness
#import surroundingsOver from ../surroundings/slice

var<uniform> amount: f32;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let airlight = airPixel(vec2i()).rgb;
  let darkest = unitDarkest(color.rgb);
  let haze = saturate((darkest + surroundingsOver(darkest, position)) / unitDarkest(airlight));
  let removed = 0.7 * amount * haze;
  let gain = select(0.3 * amount * (1 + haze), removed / (1 - removed), amount > 0);
  let c = saturate(color.rgb);
  let change = gain * (c - airlight);
  // The change nears the room that is left for it, and never fills it.
  let room = select(1 - c, c, change < vec3f());
  return vec4f(color.rgb + change * room * inverseSqrt(room * room + change * change + 1e-12), color.a);
}
