// The quotient and remainder of (LEVELS − 1) × part / whole. That product can pass 32 bits, so this is long division:
// LEVELS − 1 is all ones, and each of its bits doubles the result and adds `part` once more.

#expect LEVELS

fn scaleExactly(part: u32, whole: u32) -> vec2u {
  var result = vec2u();
  for (var bit = 1u; bit < LEVELS; bit *= 2) {
    result = addBelow(vec2u(2 * result.x, result.y), result.y, whole);
    result = addBelow(result, part, whole);
  }
  return result;
}

// Adds `amount` to a remainder, and carries into the quotient.
fn addBelow(result: vec2u, amount: u32, whole: u32) -> vec2u {
  let room = whole - result.y;
  return select(vec2u(result.x, result.y + amount), vec2u(result.x + 1, amount - room), amount >= room);
}
