import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseColor } from '../../src/core/color.ts';
import { checkProperty } from '../support/expectations.js';

test.each([
  ['rebeccapurple', [102, 51, 153, 255]],
  [' White ', [255, 255, 255, 255]],
  ['transparent', [0, 0, 0, 0]],
  ['#F80', [255, 136, 0, 255]],
  ['#20408081', [32, 64, 128, 129]],
  ['rgb(1, 2, 300)', [1, 2, 255, 255]],
  ['rgba(1,2,3,.2)', [1, 2, 3, 51]],
  ['rgb(1 2 3 / 40%)', [1, 2, 3, 102]],
  ['hsl(120, 100%, 25%)', [0, 128, 0, 255]],
  ['hsl(-90deg 50% 40% / 0.2)', [102, 51, 153, 51]],
  ['hsl(39 100% 50%)', [255, 166, 0, 255]],
  ['hwb(270 20% 40%)', [102, 51, 153, 255]],
  ['hwb(0 60% 90%)', [102, 102, 102, 255]],
])('reads %s', (text, levels) => {
  expect(parseColor(text).map((value) => Math.round(255 * value))).toEqual(levels);
});

test.each(['', 'ffffff', '#12345', 'blurple', 'constructor', 'rgb(1, 2)', 'hsl(0 .% .%)'])('refuses %j', (text) => {
  expect(parseColor(text)).toBeUndefined();
});

test('whatever it reads is four numbers in 0..1', () => {
  const term = fc.tuple(fc.integer({ min: -400, max: 400 }), fc.constantFrom('', '%', '.5%')).map((it) => it.join(''));
  const text = fc.tuple(fc.constantFrom('rgb', 'hsl', 'hwb'), fc.array(term, { minLength: 3, maxLength: 4 }));
  const isUnit = (value) => value >= -1e-12 && value <= 1 + 1e-12;
  return checkProperty(text, async ([model, terms]) => parseColor(`${model}(${terms})`)?.every(isUnit) ?? true, 500);
});
