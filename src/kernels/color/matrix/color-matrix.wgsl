// Multiplies each colour by a matrix, and adds an offset.

// What red, green and blue each add to the result, and then the offset.
var<uniform> columns: mat4x4f;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let sum = fma(columns[0].rgb, color.rrr, columns[3].rgb);
  return vec4f(fma(columns[2].rgb, color.bbb, fma(columns[1].rgb, color.ggg, sum)), color.a);
}
