// Running sums in fixed point. What leaves a window cancels exactly, so nothing drifts, and the result does not depend
// on where a thread or a tile starts. box-floats.wgsl and box-bytes.wgsl each turn pixels into such terms and back.

var<uniform> radius: i32;

// Only f32 pictures, which can leave 0..1, have a whole part.
struct Fixed {
  whole: vec4i,
  fraction: vec4u,
}

// Of four pixels side by side.
alias Terms = array<Fixed, 4>;

fn plus(a: Fixed, b: Fixed) -> Fixed {
  return Fixed(a.whole + b.whole, a.fraction + b.fraction);
}

fn minus(a: Fixed, b: Fixed) -> Fixed {
  return Fixed(a.whole - b.whole, a.fraction - b.fraction);
}
