// A compiler may take every float for finite, so the test is on the bits.
fn areFinite(values: vec4f) -> vec4<bool> {
  const EXPONENT = vec4u(0x7f800000);
  return (bitcast<vec4u>(values) & EXPONENT) != EXPONENT;
}
