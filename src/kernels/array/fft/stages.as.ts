// The stages of Stockham's FFT, on four lines at once. A point is a vector of real parts, and one of imaginary parts.

export const COMPLEX = 8;
export const IMAGINARY = 16;
export const POINT = 32;

/** For an odd radix: each leg's sum with its mirror image, and then their difference. */
const PAIRS = memory.data(3 * 2 * POINT, 16);

/** Joins the transforms of `span` points in `source` into longer ones in `result`. It gives the radix that it chose. */
export function runStage(result: usize, source: usize, roots: usize, length: i32, span: i32): i32 {
  const rest = length / span;
  const radix = rest % 4 == 0 ? 4 : rest % 2 == 0 ? 2 : rest % 3 == 0 ? 3 : rest % 5 == 0 ? 5 : 7;
  const groups = rest / radix;
  const sourceStep = POINT * groups * span;
  const resultStep = POINT * span;
  for (let group = 0; group < groups; group++) {
    const from = source + group * resultStep;
    const to = result + group * resultStep * radix;
    if (radix == 4) butterflies4(to, resultStep, from, sourceStep, roots, COMPLEX * groups);
    else if (radix == 2) butterflies2(to, resultStep, from, sourceStep, roots, COMPLEX * groups);
    else oddButterflies(to, resultStep, from, sourceStep, roots, COMPLEX * groups, radix);
  }
  return radix;
}

function realOfProduct(point: usize, root: usize): v128 {
  const byCosine = f32x4.mul(v128.load(point), v128.load32_splat(root));
  return f32x4.sub(byCosine, f32x4.mul(v128.load(point, IMAGINARY), v128.load32_splat(root, 4)));
}

function imaginaryOfProduct(point: usize, root: usize): v128 {
  const bySine = f32x4.mul(v128.load(point), v128.load32_splat(root, 4));
  return f32x4.add(bySine, f32x4.mul(v128.load(point, IMAGINARY), v128.load32_splat(root)));
}

function storePair(sum: usize, difference: usize, a: v128, b: v128): void {
  v128.store(sum, f32x4.add(a, b));
  v128.store(difference, f32x4.sub(a, b));
}

// Each of these makes one group's butterflies. The steps are in bytes: from leg to leg, and from twiddle to twiddle.

function butterflies2(
  result: usize,
  resultStep: i32,
  source: usize,
  sourceStep: i32,
  roots: usize,
  rootStep: i32,
): void {
  for (let offset = 0, turn = 0; offset < resultStep; offset += POINT, turn += rootStep) {
    const from = source + offset;
    const to = result + offset;
    const real = realOfProduct(from + sourceStep, roots + turn);
    const imaginary = imaginaryOfProduct(from + sourceStep, roots + turn);
    storePair(to, to + resultStep, v128.load(from), real);
    storePair(to + IMAGINARY, to + resultStep + IMAGINARY, v128.load(from, IMAGINARY), imaginary);
  }
}

function butterflies4(
  result: usize,
  resultStep: i32,
  source: usize,
  sourceStep: i32,
  roots: usize,
  rootStep: i32,
): void {
  for (let offset = 0, turn = 0; offset < resultStep; offset += POINT, turn += rootStep) {
    const from = source + offset;
    const aReal = v128.load(from);
    const aImaginary = v128.load(from, IMAGINARY);
    const bReal = realOfProduct(from + sourceStep, roots + turn);
    const bImaginary = imaginaryOfProduct(from + sourceStep, roots + turn);
    const cReal = realOfProduct(from + 2 * sourceStep, roots + 2 * turn);
    const cImaginary = imaginaryOfProduct(from + 2 * sourceStep, roots + 2 * turn);
    const dReal = realOfProduct(from + 3 * sourceStep, roots + 3 * turn);
    const dImaginary = imaginaryOfProduct(from + 3 * sourceStep, roots + 3 * turn);

    const first = result + offset;
    const second = first + resultStep;
    const third = second + resultStep;
    const fourth = third + resultStep;
    storePair(first, third, f32x4.add(aReal, cReal), f32x4.add(bReal, dReal));
    storePair(
      first + IMAGINARY,
      third + IMAGINARY,
      f32x4.add(aImaginary, cImaginary),
      f32x4.add(bImaginary, dImaginary),
    );
    storePair(second, fourth, f32x4.sub(aReal, cReal), f32x4.sub(bImaginary, dImaginary));
    storePair(second + IMAGINARY, fourth + IMAGINARY, f32x4.sub(aImaginary, cImaginary), f32x4.sub(dReal, bReal));
  }
}

/** Pairs each leg with its mirror image: their sum meets the cosines, and their difference the sines. */
function oddButterflies(
  result: usize,
  resultStep: i32,
  source: usize,
  sourceStep: i32,
  roots: usize,
  rootStep: i32,
  radix: i32,
): void {
  // From one of the radix's own roots to the next.
  const radixStep = (sourceStep / POINT) * COMPLEX;
  for (let offset = 0, turn = 0; offset < resultStep; offset += POINT, turn += rootStep) {
    const from = source + offset;
    const to = result + offset;
    let totalReal = v128.load(from);
    let totalImaginary = v128.load(from, IMAGINARY);
    for (let near = 1, far = radix - 1, pair = PAIRS; near < far; near++, far--, pair += 2 * POINT) {
      const nearReal = realOfProduct(from + near * sourceStep, roots + near * turn);
      const nearImaginary = imaginaryOfProduct(from + near * sourceStep, roots + near * turn);
      const farReal = realOfProduct(from + far * sourceStep, roots + far * turn);
      const farImaginary = imaginaryOfProduct(from + far * sourceStep, roots + far * turn);
      storePair(pair, pair + POINT, nearReal, farReal);
      storePair(pair + IMAGINARY, pair + POINT + IMAGINARY, nearImaginary, farImaginary);
      totalReal = f32x4.add(totalReal, v128.load(pair));
      totalImaginary = f32x4.add(totalImaginary, v128.load(pair, IMAGINARY));
    }
    v128.store(to, totalReal);
    v128.store(to, totalImaginary, IMAGINARY);

    for (let near = 1, far = radix - 1; near < far; near++, far--) {
      let evenReal = v128.load(from);
      let evenImaginary = v128.load(from, IMAGINARY);
      let oddReal = f32x4.splat(0);
      let oddImaginary = oddReal;
      for (let leg = 1, power = near, pair = PAIRS; 2 * leg < radix; leg++, pair += 2 * POINT) {
        const cosine = v128.load32_splat(roots + power * radixStep);
        const sine = v128.load32_splat(roots + power * radixStep, 4);
        evenReal = f32x4.add(evenReal, f32x4.mul(v128.load(pair), cosine));
        evenImaginary = f32x4.add(evenImaginary, f32x4.mul(v128.load(pair, IMAGINARY), cosine));
        oddReal = f32x4.sub(oddReal, f32x4.mul(v128.load(pair, POINT + IMAGINARY), sine));
        oddImaginary = f32x4.add(oddImaginary, f32x4.mul(v128.load(pair, POINT), sine));
        power += power + near < radix ? near : near - radix;
      }
      storePair(to + near * resultStep, to + far * resultStep, evenReal, oddReal);
      storePair(to + near * resultStep + IMAGINARY, to + far * resultStep + IMAGINARY, evenImaginary, oddImaginary);
    }
  }
}
