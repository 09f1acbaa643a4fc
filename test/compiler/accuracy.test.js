// The CPU's own approximations, over their whole ranges. WGSL asks far less of a GPU.
import { expect, test } from 'vitest';
import { engineFor } from '../support/engines.js';

const kiln = await engineFor('cpu');
const COUNT = 20_001;
const evenly = (low, high) => Float32Array.from({ length: COUNT }, (_, i) => low + ((high - low) * i) / (COUNT - 1));
const powers = (low, high) => evenly(low, high).map((it) => 2 ** it);

/** Each error is in units of 2⁻²³, times the result's size or the last number, whichever is more. */
test.each([
  ['sin', evenly(-10, 10), 1, 1],
  ['sin', evenly(-1e-3, 1e-3), 1, 0],
  ['sin', evenly(-1e5, 1e5), 1, 1],
  ['cos', evenly(-1e3, 1e3), 1, 1],
  ['tan', evenly(-1.5, 1.5), 3, 0],
  ['asin', evenly(-1, 1), 3, 0],
  ['acos', evenly(-1, 1), 3, 0],
  ['atan', evenly(-30, 30), 3, 0],
  ['sinh', evenly(-5, 5), 4, 0],
  ['cosh', evenly(-5, 5), 4, 0],
  ['tanh', evenly(-20, 20), 4, 0],
  ['asinh', evenly(-100, 100), 3, 1],
  ['acosh', evenly(1, 100), 3, 1],
  ['atanh', evenly(-0.999, 0.999), 3, 1],
  ['exp', evenly(-5, 5), 4, 0],
  ['exp2', evenly(-125, 127.99), 1, 0],
  ['log', powers(-125, 127), 2, 0],
  ['log2', evenly(0.5, 2), 3, 0],
])('%s is within a few units in the last place (%#)', async (name, xs, units, least) => {
  const got = await kiln.array(xs).map(`${name}(x)`).read();
  const reference = Math[name] ?? ((x) => 2 ** x);
  const errors = Array.from(
    xs,
    (x, i) => Math.abs(got[i] - reference(x)) / Math.max(least, Math.abs(reference(x)), 1e-38),
  );
  expect(Math.max(...errors) * 2 ** 23).toBeLessThanOrEqual(units);
});

test.each([
  ['cos(x)', [0], [1]],
  ['exp2(x)', [0, 10, -200, 200, Number.NaN], [1, 1024, 0, Infinity, Number.NaN]],
  ['log2(x)', [1, 8, 0, -1, Infinity], [0, 3, -Infinity, Number.NaN, Infinity]],
  ['pow(x, 2.5)', [0, 1, -1], [0, 1, Number.NaN]],
  ['atan2(x, -x)', [0, 1, -1], [0, 0.75 * Math.PI, -0.25 * Math.PI]],
  ['step(abs(sin(x)), 1)', [1e10, -3e38], [1, 1]],
  ['saturate(x) + max(0, x)', [Number.NaN], [0]],
  [
    'quantizeToF16(x)',
    [1 + 2 ** -11, 1 + 3 * 2 ** -11, 3 * 2 ** -25, -65519, 1e6],
    [1, 1 + 2 ** -9, 2 ** -23, -65504, Infinity],
  ],
])('%s is exact at %j', async (expression, xs, wanted) => {
  expect(await kiln.array(Float32Array.from(xs)).map(expression).read()).toEqual(Float32Array.from(wanted));
});
