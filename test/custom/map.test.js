import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeEngines, expectElements, noise, noiseBelow } from '../kernels/array/support.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';

describeEngines(
  'map',
  (kiln) => {
    test.each([0, 1, 5, 1025, 2 ** 19 + 3])(
      'works out an expression of x, its index, numbers and arrays: %i',
      async (length) => {
        const [xs, ys] = [noise(Int32Array, length), noise(Uint32Array, length, 2)];
        const mapped = kiln.array(xs).map('k * x + i32(y >> (index % 32)) // so', { k: -3, y: kiln.array(ys) });
        expectElements(
          await mapped.read(),
          xs.map((x, i) => Math.imul(-3, x) + (ys[i] >>> i)),
        );
      },
    );

    test('gives floats within rounding of their float64 values', async () => {
      const xs = Float32Array.from({ length: 1000 }, (_, i) => i / 7 - 50);
      const scaled = (k) => kiln.array(xs).map('length(vec2f(x, k))', { k }).read();

      const got = await scaled(2.5);
      expect(xs.findIndex((x, i) => Math.abs(got[i] / Math.hypot(x, 2.5) - 1) > 1e-6)).toBe(-1);
    });

    test("converts to the array's type, or to the one that is asked for", async () => {
      const xs = kiln.array(Uint32Array.of(1, 4, 7));
      expectElements(await xs.map('f32(x) / 2').read(), Uint32Array.of(0, 2, 3));
      expectElements(await xs.map('f32(x) / 2', {}, { type: 'f32' }).read(), Float32Array.of(0.5, 2, 3.5));
      expectElements(await xs.map('-1', {}, { type: 'i32' }).read(), Int32Array.of(-1, -1, -1));
      expectElements(await xs.compact(xs.map('x > 3')).read(), Uint32Array.of(4, 7));
    });

    test('lets a value have a name that WGSL has taken', async () => {
      const values = { min: 2, max: 5, target: 1, größe: 10, r: 100 };
      const mapped = kiln.array(Int32Array.of(0, 9)).map('min(max(x, min), max) + target + größe + vec2(r).r', values);
      expectElements(await mapped.read(), Int32Array.of(113, 116));
    });

    test('is one pass with the maps that feed it', async () => {
      const xs = kiln.array(Int32Array.of(1, 2, 3));
      const doubled = xs.map('2 * x');
      expectElements(await doubled.map('x + 1').map('x * y', { y: doubled }).read(), Int32Array.of(6, 20, 42));
      expect(kiln.lastProfile.passes.map(({ name }) => name)).toEqual(['map + map + map']);
    });

    test('gives the same however a chain of many maps and arrays is cut into passes', () =>
      checkProperty(
        fc.array(fc.nat(40), { minLength: 30, maxLength: 45 }),
        async (partners) => {
          const plain = [noise(Int32Array, 9)];
          const lazy = [kiln.array(plain[0])];
          for (const [step, partner] of partners.entries()) {
            const ys = plain[partner] ?? noise(Int32Array, 9, step);
            lazy.push(lazy[step].map('x * 3 + y + k', { y: lazy[partner] ?? kiln.array(ys), k: step }));
            plain.push(plain[step].map((x, i) => x * 3 + ys[i] + step));
          }
          expectElements(await lazy.at(-1).read(), plain.at(-1));
        },
        2,
      ));

    test('follows a length that only the device knows, and checks it', async () => {
      const [xs, flags] = [noise(Int32Array, 3000), noiseBelow(2, 3000)];
      const kept = xs.filter((_, i) => flags[i]);
      const compacted = kiln.array(xs).compact(kiln.array(flags));
      const mapped = compacted.map('x + i32(index)').map('x - y', { y: kiln.array(kept) });
      expectElements(
        await mapped.read(),
        kept.map((_, i) => i),
      );
      const mismatched = compacted.map('x + y', { y: kiln.array(xs) }).map('x');
      await expectKilnError(() => mismatched.read(), 'invalid-parameter', `length, ${kept.length}, got 3000`);
    });

    test.each([
      ['2 * x +\n  gian', "map:2:3: unresolved value 'gian'"],
      ['x + index', /map:1:\d: no matching overload/],
      ['vec2f(x)', /map:1:1: no matching constructor/],
      ['dpdx(x)', /map:1:1: .*built-in/],
      ['kiln_0', "map:1:1: unresolved value 'kiln_0'"],
      ['x)); } fn other() { _ = ((1', 'map:1:2: expected the end of the expression, got ")"'],
      ['x /* open', 'map:1:3: this comment is never closed'],
      ['x +', 'map:1:4: expected an expression, got nothing'],
      [' ', 'map:1:1: expected an expression'],
    ])('shows the mistake in %j, also when fused', (expression, message) =>
      expectKilnError(
        () => kiln.array(Float32Array.of(1)).map('x').map(expression, { gain: 1 }).map('x').read(),
        'shader-error',
        message,
      ),
    );

    test.each([
      [(xs) => xs.map((x) => x), 'the expression must be WGSL'],
      [(xs) => xs.map('x', 3), 'the values must be an object'],
      [(xs) => xs.map('x', { k: 0.5 }), 'k must be an array or, as the elements are u32, a whole number'],
      [(xs) => xs.map('x', { y: [1, 2] }), 'y must be an array from kiln.array()'],
      [(xs) => xs.map('x', { y: xs.slice(1) }), "y must have the array's length, 2, got 1"],
      [(xs) => xs.map('x', { x: 1 }), 'a word other than x and index, got "x"'],
      [(xs) => xs.map('x', { 'a;b': 1 }), 'a word other than x and index, got "a;b"'],
      [(xs) => xs.map('x', Object.fromEntries([...'abcdefg'].map((it) => [it, xs]))), 'at most 6, got 7'],
      [(xs) => xs.map('x', {}, { type: 'u8' }), 'type must be one of u32, i32, f32'],
    ])('refuses bad arguments (%#)', (use, message) =>
      expectKilnError(() => use(kiln.array(Uint32Array.of(1, 2))), 'invalid-parameter', message),
    );
  },
  ['cpu', 'plain'],
);
