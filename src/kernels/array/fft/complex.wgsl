// Complex numbers, as a real and an imaginary part.

fn product(a: vec2f, b: vec2f) -> vec2f {
  return a.x * b + a.y * vec2f(-b.y, b.x);
}

fn conjugate(a: vec2f) -> vec2f {
  return vec2f(a.x, -a.y);
}

fn timesMinusI(a: vec2f) -> vec2f {
  return vec2f(a.y, -a.x);
}
