// A colour difference key. For pure green it is the classic one, by how far green exceeds both red and blue, and other
// keys turn that about the grey axis.

#import Keying from abi

var<uniform> keying: Keying;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let rgb = saturate(color.rgb);
  let excess = max(0, dot(rgb, keying.along) - abs(dot(rgb, keying.across)));
  // Dividing by the brightness keys the screen's shadows too.
  let likeness = excess / max(max(rgb.r, rgb.g), max(rgb.b, keying.darkest)) * keying.gain;
  let kept = smoothstep(0, 1, (1 - likeness - keying.tolerance) * keying.steepness);
  return vec4f(color.rgb - keying.spill * excess * keying.hue, color.a * kept);
}
