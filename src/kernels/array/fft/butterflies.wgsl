// The shortest transforms, each in place on those of a thread's `points` that start at `at`.

#import timesMinusI from ./complex
#expect SLOTS

var<private> points: array<vec2f, SLOTS>;

// The roots of unity are constants, so the compiler works them out in full precision.
const THIRD = radians(120);
const FIFTHS = radians(72) * vec2(1, 2);
const SEVENTHS = radians(360) / 7 * vec3(1, 2, 3);

// Replaces two points by the sum and the difference of `a` and `b`.
fn setPair(sum: i32, difference: i32, a: vec2f, b: vec2f) {
  points[sum] = a + b;
  points[difference] = a - b;
}

fn transformOfFour(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> mat4x2f {
  let turned = timesMinusI(b - d);
  return mat4x2f((a + c) + (b + d), (a - c) + turned, (a + c) - (b + d), (a - c) - turned);
}

fn butterfly2(at: i32) {
  setPair(at, at + 1, points[at], points[at + 1]);
}

fn butterfly4(at: i32) {
  let four = transformOfFour(points[at], points[at + 1], points[at + 2], points[at + 3]);
  @unroll for (var leg = 0; leg < 4; leg++) {
    points[at + leg] = four[leg];
  }
}

fn butterfly8(at: i32) {
  let even = transformOfFour(points[at], points[at + 2], points[at + 4], points[at + 6]);
  let odd = transformOfFour(points[at + 1], points[at + 3], points[at + 5], points[at + 7]);
  setPair(at, at + 4, even[0], odd[0]);
  setPair(at + 1, at + 5, even[1], sqrt(0.5) * (timesMinusI(odd[1]) + odd[1]));
  setPair(at + 2, at + 6, even[2], timesMinusI(odd[2]));
  setPair(at + 3, at + 7, even[3], sqrt(0.5) * (timesMinusI(odd[3]) - odd[3]));
}

// An odd radix pairs each leg with its mirror image: their sum meets the cosines, and their difference the sines.
fn mirrored(at: i32, radix: i32, leg: i32) -> mat2x2f {
  let near = points[at + leg];
  let far = points[at + radix - leg];
  return mat2x2f(near + far, timesMinusI(near - far));
}

fn butterfly3(at: i32) {
  let first = points[at];
  let pair = mirrored(at, 3, 1);
  points[at] = first + pair[0];
  setPair(at + 1, at + 2, first - 0.5 * pair[0], sin(THIRD) * pair[1]);
}

fn butterfly5(at: i32) {
  let first = points[at];
  let a = mirrored(at, 5, 1);
  let b = mirrored(at, 5, 2);
  let sums = mat2x2f(a[0], b[0]);
  let differences = mat2x2f(a[1], b[1]);
  points[at] = first + (a[0] + b[0]);
  setPair(at + 1, at + 4, first + sums * cos(FIFTHS), differences * sin(FIFTHS));
  setPair(at + 2, at + 3, first + sums * cos(2 * FIFTHS), differences * sin(2 * FIFTHS));
}

fn butterfly7(at: i32) {
  let first = points[at];
  let a = mirrored(at, 7, 1);
  let b = mirrored(at, 7, 2);
  let c = mirrored(at, 7, 3);
  let sums = mat3x2f(a[0], b[0], c[0]);
  let differences = mat3x2f(a[1], b[1], c[1]);
  points[at] = (first + a[0]) + (b[0] + c[0]);
  setPair(at + 1, at + 6, first + sums * cos(SEVENTHS), differences * sin(SEVENTHS));
  setPair(at + 2, at + 5, first + sums * cos(2 * SEVENTHS), differences * sin(2 * SEVENTHS));
  setPair(at + 3, at + 4, first + sums * cos(3 * SEVENTHS), differences * sin(3 * SEVENTHS));
}

// Makes as many butterflies as the slots hold. There are at least 8 slots.
fn transformPoints(radix: u32) {
  switch (radix) {
    case 2: {
      @unroll for (var batch = 0; batch < SLOTS / 2; batch++) { butterfly2(2 * batch); }
    }
    case 3: {
      @unroll for (var batch = 0; batch < SLOTS / 3; batch++) { butterfly3(3 * batch); }
    }
    case 4: {
      @unroll for (var batch = 0; batch < SLOTS / 4; batch++) { butterfly4(4 * batch); }
    }
    case 5: {
      @unroll for (var batch = 0; batch < SLOTS / 5; batch++) { butterfly5(5 * batch); }
    }
    case 7: {
      @unroll for (var batch = 0; batch < SLOTS / 7; batch++) { butterfly7(7 * batch); }
    }
    default: {
      @unroll for (var batch = 0; batch < SLOTS / 8; batch++) { butterfly8(8 * batch); }
    }
  }
}
