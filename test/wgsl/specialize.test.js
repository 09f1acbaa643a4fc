import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { specialize } from '../../src/wgsl/specialize.ts';

const CONSTANTS = 'const ONE = 1; const IS_TWO = ONE + 1 == 2; const HALF = 0.5; var<private> changing = 1;';

function bodyOf(body, unrolls = true) {
  const code = specialize(`${CONSTANTS} fn f(x: i32) { ${body} }`, { unrolls, dropsBranches: true });
  return code
    .slice(code.indexOf('i32)') + 4)
    .replace(/\s+/g, '')
    .slice(1, -1);
}

test.each([
  ['if (ONE == 1) { a(); } else { b(); }', '{a();}'],
  ['if (!IS_TWO) { a(); } else if (x > 0) { b(); } else { c(); }', 'if(x>0){b();}else{c();}'],
  ['if (x > 0) { a(); } else if IS_TWO { b(); } else { c(); } d();', 'if(x>0){a();}else{b();}d();'],
  ['if (IS_TWO) { return; } a();', '{return;}'],
  ['if (IS_TWO) { if (x > 0) { return; } } a();', '{if(x>0){return;}}a();'],
  ['@unroll for (var i = 0; i < ONE + 1; i++) { if (i > 0) { a(i); } }', '{consti=0i;{}}{consti=1i;{a(i);}}'],
])('%s is decided', (body, expected) => {
  expect(bodyOf(body)).toBe(expected);
});

test.each(['if (HALF > 0) { a(); }', 'if (changing == 1) { a(); }', 'loop { continuing { break if ONE == 1; } }'])(
  '%s is left to the device',
  (body) => {
    expect(bodyOf(body)).toBe(body.replaceAll(' ', ''));
  },
);

test('a software driver keeps the loops', () => {
  expect(bodyOf('@unroll for (var i = 0; i < 2; i++) { if (i > 0) { a(); } }', false)).toBe(
    'for(vari=0;i<2;i++){if(i>0){a();}}',
  );
});

test("every loop of Kiln's that is written out counts from 0 by ones, as the writing assumes", () => {
  const shaders = import.meta.glob('../../src/**/*.wgsl');
  const loops = Object.keys(shaders).flatMap(
    (path) => readFileSync(new URL(path, import.meta.url), 'utf8').match(/@unroll for [^{]*/g) ?? [],
  );
  expect(loops.length).toBeGreaterThan(50);
  expect(loops.filter((loop) => !/^@unroll for \(var (\w+) = 0; \1 < .*; \1\+\+\) $/.test(loop))).toEqual([]);
});
