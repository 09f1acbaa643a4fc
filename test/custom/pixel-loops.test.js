import { expect, test } from 'vitest';
import { loopsByPixel } from '../../src/custom/pixel-function/pixel-loops.ts';
import { parseSource } from '../../src/wgsl/declarations.ts';

test.each([
  ['', false],
  ['for (var i = 0; i < 9; i++) { n += i; }', false],
  [
    'for (var y: i32 = -reach; y <= reach; y++) { for (var x = 0u; x < N; x++) { if (x == 1 || y <= 2) { n++; } } }',
    false,
  ],
  ['for (var i = 0; i < n; i++) {}', true],
  ['for (var i = n; i < 9; i++) {}', true],
  ['for (var i = 0; i < 9; i++) { i -= n; }', true],
  ['for (var i = 0; i < 9; i++) { i = n; }', true],
  ['for (var i = 0; i < 9; i++) { rewind(&i); }', true],
  ['for (var i = 0; i < 9; i++) { while (n > 0) { n--; } }', true],
  ['loop { if (n == 0) { break; } }', true],
])('whether a pixel may decide the rounds of "%s" is %s', (body, expected) => {
  const text = `const N = 3u; var<uniform> reach: i32; fn f(m: i32) { var n = m; ${body} }`;
  expect(loopsByPixel(parseSource({ name: 'fx', text }))).toBe(expected);
});
