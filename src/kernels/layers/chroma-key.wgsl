// A colour difference key. For pure green it is the classic one, by how far green exceeds both red and blue, and other
// keys turn that about the grey axis.

#import HueWedge, Keying from abi

var<uniform> keying: Keying;
var<uniform> keyWedge: HueWedge;
var<uniform> spillWedge: HueWedge;

fn excessOf(rgb: vec3f, wedge: HueWedge) -> f32 {
  return max(0, dot(rgb, wedge.along) - abs(dot(rgb, wedge.across)));
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let rgb = saturate(color.rgb);
  // Dividing by the brightness keys the screen's shadows too.
  let likeness = excessOf(rgb, keyWedge) / max(max(rgb.r, rgb.g), max(rgb.b, keying.darkest)) * keying.gain;
  let kept = smoothstep(0, 1, (1 - likeness - keying.tolerance) * keying.steepness);
  return vec4f(color.rgb - keying.spill * excessOf(rgb, spillWedge), color.a * kept);
}
