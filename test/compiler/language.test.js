// The corners of WGSL that random programs do not reach, with the values and the refusals that its specification gives.
// They run on the GPU too, so that an effect which works on one backend works on the other.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pixelFunction } from '../../src/node/index.ts';
import { HEAD } from '../custom/support.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { channelOf, flat, seededRandom } from '../support/images.js';
import { randomProgram } from './random-programs.js';

/** `x` is the column, from 0 to 4, and `zero` is a parameter, so that neither is a constant. */
function evaluate(kiln, body, declarations = '') {
  const wgsl = `${declarations}\nvar<uniform> zero: i32 = 0; fn value(x: i32) -> f32 {\n${body}\n}
    ${HEAD} { return vec4f(value(position.x)); }`;
  const image = kiln.fromPixels(flat(5, 1, [0, 0, 0, 255], 'f32'));
  return image
    .shade(pixelFunction(wgsl, { name: 'fx' }))
    .pixels()
    .then((pixels) => channelOf(pixels, 0));
}

const MIN = '(-2147483647 - 1 + zero)';

/** Each is true. */
const FACTS = {
  'abstract numbers': [
    '7 / 2 == 3 && 7 / 2.0 == 3.5 && -7 % 4 == -3 && 1e100 / 1e99 > 9.9',
    '(1 << 40) >> 38 == 4 && 0x7fffffffffffffff - 0x7ffffffffffffffe == 1 && 16777217.0 - 16777216 == 1',
    '0x1.8p1 == 3 && 0x.8 == 0.5 && 0X1P-2f == 0.25 && 1f == 1. && .5e1 == 5 && 0x1f == 31',
    'select(1, 2.5, x > 9) == 1 && array(1, 2.5)[zero] == 1 && vec2(1, 2u).y == 2 && (1 << u32(zero + 3)) == 8i',
    'all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4.0, 6)) && all(vec3() == vec3u()) && u32(4294967295) == ~0u',
    'round(2.5) == 2 && abs(pow(2, 10) - 1024) < 1e-9 && sign(-3) == -1 && bitcast<u32>(4000000000) == 4000000000',
  ],
  integers: [
    `${MIN} / (zero - 1) == ${MIN} && ${MIN} % (zero - 1) == 0 && abs(${MIN}) == ${MIN} && -${MIN} == ${MIN}`,
    '(x + 7) / zero == x + 7 && (x + 7) % zero == 0 && u32(x) / u32(zero) == u32(x)',
    '(1 + zero) << u32(33 + zero) == 2 && (zero - 8) >> u32(65 + zero) == -4 && (x - 9) / 4 == -((9 - x) / 4)',
    'u32(f32(zero) - 5.5) == 0 && i32(f32(zero) - 1e20) == -2147483648 && u32(f32(zero) + 3e9) == 3000000000',
    'dot4U8Packed(0x01020304 + u32(zero), 0xff000001) == 259 && dot4I8Packed(0x01020304 + u32(zero), 0xff000001) == 3',
    'dot(vec2(x, 2), vec2(0, -3)) == -6 && sign(zero - 5) == -1 && clamp(x - 20, -3, 3) == -3',
  ],
  floats: [
    'frexp(f32(zero) - 12).fract == -0.75 && frexp(vec2(f32(zero), 0.3)).exp.y == -1 && frexp(f32(zero)).exp == 0',
    'modf(f32(zero) - 2.25).whole == -2 && modf(vec2(f32(zero) + 1.5)).fract.y == 0.5',
    'ldexp(f32(zero) + 3, 4) == 48 && all(ldexp(vec2(1.0, 8), vec2(zero - 2, -3)) == vec2(0.25, 1))',
    'pack2x16float(vec2(f32(zero) + 1, -65504)) == 0xfbff3c00 && quantizeToF16(f32(zero) + 1.5) == 1.5',
    'all(unpack2x16float(0xc1003555 + u32(zero)) == vec2(0.333251953125, -2.5))',
    'bitcast<u32>(f32(zero) + 1) == 0x3f800000 && bitcast<vec2f>(vec2(zero, 0x40400000)).y == 3',
    'smoothstep(1, 0, f32(zero) + 0.25) == 0.84375 && (f32(zero) - 5.5) % 2 == -1.5',
  ],
};

describeBackends('WGSL', (kiln) => {
  test.each(Object.keys(FACTS))('has %s as specified', async (subject) => {
    const flags = FACTS[subject].map((fact, i) => `select(${2 ** i}.0, 0, ${fact})`);
    expect(await evaluate(kiln, `return ${flags.join(' + ')};`), 'the bits of those that are false').toEqual([
      0, 0, 0, 0, 0,
    ]);
  });

  test.each([
    [
      'names in any order, and hidden',
      'let N = N + x; { var N = N * 2; N++; return f32(N) + later(); }',
      'fn later() -> Real { return Real(M); } alias Real = f32; const M = N + 1; const N = 3; const_assert M == 4;',
      [11, 13, 15, 17, 19],
    ],
    [
      'a built-in name that is hidden',
      'let step = 2.0; return min(step) + f32(x);',
      'fn min(a: f32) -> f32 { return -a; }',
      [-2, -1, 0, 1, 2],
    ],
    [
      'pointers to parts',
      'var s = S(); let p = &s.rows[x % 2]; p[1] = 5; bump(&(*p)[x / 2]); bump(&s.rows[0][0]); return s.rows[0][0] + 10 * s.rows[0][1] + 100 * s.rows[1][1];',
      'struct S { @size(64) rows: array<array<f32, 3>, 2>, } fn bump(p: ptr<function, f32>) { *p += 1; }',
      [52, 501, 61, 601, 51],
    ],
    [
      'a pointer to a private variable',
      'if (x > 2) { grow(&count); } grow(&count); _ = &count; return count.y;',
      'var<private> count = vec2f(1); fn grow(p: ptr<private, vec2f>) { p.y *= 3; }',
      [3, 3, 3, 9, 9],
    ],
    [
      'an assignment to a swizzle',
      'var v = vec3f(1, 2, 3); if (x > 1) { v.zx = v.xy; } v.xy += 1; return dot(v, vec3f(100, 10, 1));',
      '',
      [233, 233, 331, 331, 331],
    ],
    [
      'a way out on every branch',
      'if (x < 1) { return 1; } else if (x < 2) { return 2; } switch x { case 2, { return 3; } default { loop { return 4; } } }',
      '',
      [1, 2, 3, 4, 4],
    ],
    [
      'a return from inner loops',
      'for (var i = 0; ; i++) { for (var j = 0; j < i; j++) { if (i * j >= 2 * x) { return f32(10 * i + j); } } }',
      '',
      [10, 21, 32, 32, 42],
    ],
    [
      'a loop that only real pixels leave',
      'var n = x; while (n != 4) { n = min(n + 1, 9); } return f32(n);',
      '',
      [4, 4, 4, 4, 4],
    ],
    [
      'a counter that the body moves',
      'var n = 0.0; for (var i = 0; i < 6; i++) { n += 1; if (i == x) { i += x; } } return n;',
      '',
      [6, 5, 4, 4, 5],
    ],
    [
      'a head that calls',
      'var n = 0.0; for (var i = 0; i < next(); i += 2) { n += 1; } return n + f32(calls);',
      'var<private> calls = 0; fn next() -> i32 { if (calls < 9) { calls++; } return calls; }',
      [3, 3, 3, 3, 3],
    ],
    [
      'many rounds of a long body',
      'var n = u32(x); for (var i = 0u; i < 30; i++) { for (var j = 0u; j < 30; j++) { for (var k = 0u; k < 30; k++) { n += i ^ k; } } } return f32(n % 7);',
      '',
      [0, 1, 2, 3, 4].map(
        (x) =>
          (x + 30 * Array.from({ length: 900 }, (_, i) => (i % 30) ^ Math.floor(i / 30)).reduce((a, b) => a + b)) % 7,
      ),
    ],
    [
      'a large array',
      'var a: array<u32, 1000>; for (var i = 0; i <= x; i++) { a[i * 300] += 1; } return f32(a[999] + a[0] + a[600]);',
      '',
      [1, 1, 2, 2, 3],
    ],
    [
      'marks that stand together',
      'var a: array<vec2<i32>, (8>>2)>= array(vec2(x), vec2(1)); a[0].y>>=1; a[1][0]--; return f32(a[0].y- -a[1].x+i32(x<1||x>=4));',
      '',
      [1, 0, 1, 1, 3],
    ],
    ['two minuses in an expression', 'var a = x--2; a--; return f32(a*--3);', '', [3, 6, 9, 12, 15]],
    [
      'comparisons of names that look like types',
      'let texture_x = x; let ptr = x; let vec1 = x; return f32(texture_x<1) + f32(ptr<2 || x>3) + dot(vec2f(vec2((vec1<3), x>3)), vec2f(1));',
      '',
      [3, 2, 1, 0, 2],
    ],
    ['spaces from a web page', '\u00a0return\u00a0f32(\u200bx\u3000+\u200e1);', '', [1, 2, 3, 4, 5]],
    [
      'constants that are never evaluated',
      'const ok = N == 0 || 1 / N > 2.5; return f32(ok) + f32(N > 0 && x % N == 0) + f32(N > 0 && A[N - 1] > x) + f32(N == 0 && x > 2);',
      'const N = 0; const A = array(1, 2);',
      [1, 1, 1, 2, 2],
    ],
    [
      'tables in variables, of which only some are written',
      'var a = array(1.0, 2, 3, 4, 5); var b = array(1.0, 2, 3, 4, 5); let p = &b; put(p); touch(); return first(&a) + a[x] + 10 * b[x] + 100 * kept[x] + 1000 * changed[x];',
      `var<private> kept = array(5.0, 4, 3, 2, 1); var<private> changed = array(1.0, 1, 1, 1, 1); alias Five = array<f32, 5>;
       fn first(p: ptr<function, Five>) -> f32 { return p[0]; } fn put(p: ptr<function, Five>) { inner(&p[1]); }
       fn inner(p: ptr<function, f32>) { *p = 9; } fn touch() { switch zero { default { changed[4] += 1; } } }`,
      [1512, 1493, 1334, 1245, 2156],
    ],
    [
      'two pointers to a variable that is only read',
      'var a = array(f32(x), 2); return add(&a[0], &a[1]);',
      'fn add(a: ptr<function, f32>, b: ptr<function, f32>) -> f32 { return *a + *b; }',
      [2, 3, 4, 5, 6],
    ],
  ])('has %s', async (_, body, declarations, wanted) => {
    expect(await evaluate(kiln, body, declarations)).toEqual(wanted);
  });

  // The lines are counted from the declarations. The two backends point at different parts of some expressions.
  test.each([
    ['return 1', 4, 'expected'],
    ['let a = x & 1 == 0; return 0;', 3, 'requires parenthes'],
    ['let a = true && false || true; return 0;', 3, 'requires parenthes'],
    ['let a = 012; return 0;', 3, ''],
    ['return x;', 3, /'i32'/],
    ['return f32(x * 0.5);', 3, 'no matching overload'],
    ['let a: u32 = -1; return 0;', 3, 'cannot be represented'],
    ['return 1e39;', 3, 'cannot be represented'],
    ['return 3.4028235e38;', 3, 'cannot be represented'],
    ['return -3.40282347e38f;', 3, 'cannot be represented'],
    ['return f32(any(vec2(x < 1, x > 3)));', 3, 'template list'],
    ['let v = vec2(x); return select(f32(v.x < v.y), 0, any(vec2(v.x < 1, v.y >= 3)));', 3, ''],
    ['return f32(true && x / 0 > 1);', 3, 'division by zero'],
    ['return f32(false && x > 0.5);', 3, 'no matching overload'],
    ['return sqrt(-1.0);', 3, ''],
    ['return f32(x / 0);', 3, 'division by zero'],
    ['return f32(x << 32);', 3, 'less than'],
    ['return clamp(f32(x), 1, 0);', 3, 'low'],
    ['return vec2f()[2];', 3, 'out of bounds'],
    ['return vec2f().z;', 3, ''],
    ['return vec3f(1, 2).x;', 3, 'no matching constructor'],
    ['return sine(1.0);', 3, "unresolved call target 'sine'"],
    ['let a = 1; a = 2; return 0;', 3, 'assign'],
    ['var a = 1.0; a++; return 0;', 3, ''],
    ['var a = vec2f(); let p = &a.x; return 0;', 3, 'address'],
    ['let a = 1; let a = 2; return 0;', 3, "redeclaration of 'a'"],
    ['let filter = 1; return 0;', 3, 'reserved'],
    ['const a = x; return 0;', 3, 'const'],
    ['var a: array<f32, x>; return 0;', 3, 'const'],
    ['const_assert 1 > 2; return 0;', 3, 'assertion failed'],
    ['if (x) { return 1; } return 0;', 3, 'bool'],
    ['if (x > 0) { return 1; }', '[24]', 'missing return'],
    ['loop { }', 3, 'loop does not exit'],
    ['break;', 3, 'break'],
    ['switch (x) { case 1: {} } return 0;', 3, 'default'],
    ['switch (x) { case 1, 1, default: {} } return 0;', 3, 'duplicate'],
    ['loop { if (x > 0) { continue; } let a = 1; continuing { break if a > 0; } } return 0;', 3, "'a'"],
    ['abs(1.0); return 0;', 3, ''],
    ['discard; return 0;', 3, 'discard'],
    ['return f32(1h);', 3, 'f16'],
    ['return value(x);', '[23]', "'value'"],
  ])('refuses %s', (body, line, reason) =>
    expectKilnError(() => evaluate(kiln, body), 'shader-error', new RegExp(`^fx:${line}:\\d+: `), reason),
  );

  test.each([
    [
      'var a = array(1, 2); copy(&a[0], &a[x]);',
      'fn copy(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; }',
      'aliased',
    ],
    [
      'let p = &total; add(p);',
      'var<private> total = 1; fn add(p: ptr<private, i32>) { *p = read(); } fn read() -> i32 { return total; }',
      'aliased',
    ],
    ['one();', '@must_use fn one() -> i32 { return 1; }', /not used|must_use/],
  ])('refuses the call in %s', (body, declarations, reason) =>
    expectKilnError(() => evaluate(kiln, `${body} return 0;`, declarations), 'shader-error', /^fx:3:/, reason),
  );
});

describe("the CPU's compiler", async () => {
  const kiln = await engineFor('cpu');

  test.each([
    ['return subgroupAdd(1.0);', '', "fx:3:8: 'subgroupAdd' is a built-in function that cannot be used here"],
    ['var a: atomic<u32>; return 0;', '', "fx:3:8: the type 'atomic' cannot be used here"],
    ['return 0;', 'enable f16;', 'fx:1:8: Kiln has no f16'],
    ['var a: array<vec4f, 100000>; return 0;', '', "fx:3:8: 'array<vec4<f32>, 100000>' has more than 262144 numbers"],
  ])('names what it leaves out: %s %s', (body, declarations, message) =>
    expectKilnError(() => evaluate(kiln, body, declarations), 'shader-error', message),
  );

  test.each([
    [
      'calls that double 60 times',
      'return g60(f32(x));',
      `fn g0(a: f32) -> f32 { return a; } ${Array.from({ length: 60 }, (_, i) => `fn g${i + 1}(a: f32) -> f32 { return g${i}(a) + g${i}(a); }`).join(' ')}`,
    ],
    ['brackets that are 50,000 deep', `return ${'('.repeat(50_000)}1${')'.repeat(50_000)};`, ''],
  ])('gives up on %s', (_, body, declarations) =>
    expectKilnError(() => evaluate(kiln, body, declarations), 'too-large', 'fx is too large'),
  );

  test('keeps any index inside its own variable', async () => {
    const body = `var before = array(1.0, 1, 1, 1, 1); var a: array<f32, 6>; var after = array(1.0, 1, 1, 1, 1);
      let wild = array(-1, 6, 2147483647, 1 << 28, -(1 << 30))[x];
      a[wild] = 7;
      for (var i = 0; i < 5; i++) { a[0] += before[i] + after[i]; }
      return a[0] + 100 * a[5] + 1000 * before[wild];`;
    expect(await evaluate(kiln, body)).toEqual([1710, 1710, 1710, 1710, 1710]);
  });

  test('compiles or refuses whatever becomes of a program with a word lost, or put in the place of another', () => {
    const holds = async (seed) => {
      const { wgsl, pixels, parameters } = randomProgram(seed % 5);
      const [words, random] = [wgsl.match(/[\w.]+|\S|\n/g), seededRandom(seed)];
      const place = () => Math.floor(random() * words.length);
      const text = words
        .with(place(), seed % 3 ? words[place()] : '')
        .join(' ')
        .replace(/([-+*/%&|^<>=!]) (?=[-+&|<>=])/g, '$1');
      try {
        await kiln
          .fromPixels(pixels)
          .shade(pixelFunction(text), parameters)
          .pixels({ signal: AbortSignal.timeout(250) });
      } catch (error) {
        expect(error.code, error.message).toMatch(/^(shader-error|invalid-parameter|aborted)$/);
      }
    };
    return checkProperty(fc.nat(), holds, Number(process.env.KILN_PROGRAMS ?? 80));
  });
});
