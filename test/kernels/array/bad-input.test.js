import { expect, test } from 'vitest';
import { engineFor } from '../../support/engines.js';
import { expectKilnError } from '../../support/expectations.js';
import { grayRow } from '../../support/images.js';

const kiln = await engineFor('cpu');
const three = kiln.array(Uint32Array.of(3, 1, 2));
const four = kiln.array(new Float32Array(4));

test.for([
  [/data must be a Uint32Array.*got \[1,2\]/, () => kiln.array([1, 2])],
  [/data must be .*Float64Array/, () => kiln.array(new Float64Array(1))],
  [/reduction must be one of sum, min, max, argmin, argmax, got "mean"/, () => three.reduce('mean')],
  [/slice: start must be a number .*got "1"/, () => three.slice('1')],
  [/slice: end must be a number .*got NaN/, () => three.slice(0, NaN)],
  [/gather: indices must be an array from kiln.array\(\), got \[0,1\]/, () => three.gather([0, 1])],
  [/gather: the type of indices must be u32 or i32, got "f32"/, () => three.gather(four)],
  [/unknown parameter "inclusiv"/, () => three.scan({ inclusiv: true })],
  [/compact: flags must have the array's length, 3, got 4/, () => three.compact(four)],
  [/sortBy: keys must have the array's length, 4, got 3/, () => four.sortBy(three)],
  [/length, at most 3, got 4/, () => three.compact(three).sortBy(four)],
  [/flags must be an array from kiln.array\(\), got .*Uint32Array/, () => three.compact(new Uint32Array(3))],
  [/fft: the array's type must be f32, got "u32"/, () => three.fft()],
  [/fft: the array's length must be even.*got 3/, () => four.slice(1).fft()],
  [/fft: the array's length must be known/, () => four.compact(four).fft()],
  [/fft: width must be a divisor of the 2 complex numbers, got 4/, () => four.fft({ width: 4 })],
  [/fft: width must be a whole number from 1 .*got 0/, () => four.fft({ width: 0 })],
  [/fft: unknown parameter "height"/, () => four.fft({ height: 2 })],
  [/bins must be a whole number from 1 to 65536, got 0/, () => three.histogram({ bins: 0 })],
  [/min must be a whole number .*got 0.5/, () => three.histogram({ min: 0.5 })],
  [/max must be a number .*got Infinity/, () => four.histogram({ max: Infinity })],
  [/max must be at least min, which is 2, got 1/, () => four.histogram({ min: 2 })],
  [/into must be of the array's type, Uint32Array/, () => three.read({ into: new Int32Array(3) })],
  [/length of into must be 3.*got 2/, () => three.read({ into: new Uint32Array(2) })],
  [/2×2 pixels need 4 or 16 elements, got 3/, () => three.toImage({ width: 2, height: 2 })],
  [/height is missing/, () => three.toImage({ width: 3 })],
  [/packed pixels must be u32 or i32/, () => four.toImage({ width: 2, height: 2, channels: 'packed' })],
  [/format must be u8 for packed/, () => kiln.fromPixels(grayRow([1])).toArray({ channels: 'packed', format: 'f32' })],
])('an array step says %s', ([message, action]) => expectKilnError(action, 'invalid-parameter', message));

test('a read can be stopped', () =>
  expectKilnError(() => three.sort().read({ signal: AbortSignal.abort() }), 'aborted'));

test("an array copies the part of the caller's data that it was given, and sorting never changes that data", async () => {
  const data = Int32Array.of(9, 3, 1, 2, 9);
  const copied = kiln.array(data.subarray(1, 4));
  expect([...(await kiln.array(data, { copy: false }).sort().read())]).toEqual([1, 2, 3, 9, 9]);
  expect([...data]).toEqual([9, 3, 1, 2, 9]);
  data.fill(0);
  expect([...(await copied.read())]).toEqual([3, 1, 2]);
});
