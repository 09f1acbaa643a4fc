// Each row is red, green, blue and an offset.
var<uniform> rows: Rows;

struct Rows {
  red: vec4f,
  green: vec4f,
  blue: vec4f,
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let terms = vec4f(color.rgb, 1);
  return vec4f(dot(rows.red, terms), dot(rows.green, terms), dot(rows.blue, terms), color.a);
}
