// Björn Ottosson's Oklab. A colour is on sRGB's curve, and a matrix takes its light to the cone responses or back.
// Every matrix is given by its rows, so vectors go on its left.

#import toEncoded, toLinear from kernel-kit/color/srgb

const ROOTS_TO_LAB = mat3x3f(
  0.2104542553, 0.7936177850, -0.0040720468,
  1.9779984951, -2.4285922050, 0.4505937099,
  0.0259040371, 0.7827717662, -0.8086757660,
);
const LAB_TO_ROOTS = mat3x3f(
  1, 0.3963377774, 0.2158037573,
  1, -0.1055613458, -0.0638541728,
  1, -0.0894841775, -1.2914855480,
);

fn toOklab(color: vec3f, lightToCones: mat3x3f) -> vec3f {
  let cones = sign(color) * toLinear(abs(color)) * lightToCones;
  return sign(cones) * pow(max(abs(cones), vec3f(1e-30)), vec3f(1.0 / 3)) * ROOTS_TO_LAB;
}

fn conesOf(lab: vec3f) -> vec3f {
  let roots = lab * LAB_TO_ROOTS;
  return roots * roots * roots;
}

// `color`, which is `before` in Oklab, moved to `after`. Only the difference takes the round trip, and so its errors.
fn movedInOklab(color: vec3f, before: vec3f, after: vec3f, conesToLight: mat3x3f) -> vec3f {
  let light = sign(color) * toLinear(abs(color)) + (conesOf(after) - conesOf(before)) * conesToLight;
  return sign(light) * toEncoded(abs(light));
}
