// The roots of unity, to the last bit or so: WGSL promises only 11 bits of its own `sin` and `cos`.

// How many equal steps a full turn is cut into: at most 2³⁰.
var<uniform> circleSteps: u32;
// From the host, since a GPU's division is inexact.
var<uniform> stepAngle: f32;

// exp(−2πi step / circleSteps). Quarter turns are taken off in whole numbers, which is exact even where they wrap.
// The rest goes through Taylor's series.
fn rootOfUnity(step: u32) -> vec2f {
  let quarters = u32(f32(step) * stepAngle * (1 / radians(90)) + 0.5);
  let x = f32(bitcast<i32>(4 * step - quarters * circleSteps)) * (stepAngle / 4);
  let xx = x * x;
  let sine = x + x * xx * (-1.0 / 6 + xx * (1.0 / 120 + xx * (-1.0 / 5040 + xx * (1.0 / 362880))));
  let cosine = 1 + xx * (-0.5 + xx * (1.0 / 24 + xx * (-1.0 / 720 + xx * (1.0 / 40320 + xx * (-1.0 / 3628800)))));
  let root = select(vec2f(cosine, -sine), vec2f(-sine, -cosine), (quarters & 1) != 0);
  return select(root, -root, (quarters & 2) != 0);
}
