import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { engineFor, plainDevice, plainEngine, withEngine, withLimits } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { AWKWARD_SIZES, flat, noise } from '../support/images.js';

const kiln = await plainEngine();
const MAIN = '@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u)';
const ONE = '@compute @workgroup_size(1) fn main()';
const OUT = 'var<storage, read_write> out: array<u32>;';

const axpy = await kiln.kernel(
  `@group(2) @binding(7) var<uniform> a: f32;
  @group(2) @binding(7) var<storage> x: array<f32>; var<storage, read_write> y: array<f32>;
  ${MAIN} { if (id.x < arrayLength(&x)) { y[id.x] += a * x[id.x]; } }`,
  { name: 'axpy' },
);

describe('a full kernel', () => {
  test('binds by name at any length, and leaves what it was given alone', () =>
    checkProperty(fc.array(fc.integer({ min: -999, max: 999 }), { maxLength: 150, size: 'max' }), async (numbers) => {
      const x = kiln.array(Float32Array.from(numbers));
      const { y } = axpy.dispatch({ threads: 200 }, { a: 2, x, y: x });
      const results = await kiln.run({ y, again: axpy.dispatch({ threads: 200 }, { a: -4, x, y }).y });
      expect([...results.y]).toEqual(numbers.map((value) => 3 * value));
      expect([...results.again]).toEqual(numbers.map((value) => 0 - value));
    }));

  test('starts new arrays from zero, and reuses its pipeline and buffers', async () => {
    const run = (a, x) => axpy.dispatch({ workgroups: 1 }, { a, x, y: { length: 5 } }).y.read();
    await run(7, [1, 2, 3, 4, 5]);
    expect([...(await run(3, [1, 2]))]).toEqual([3, 6, 0, 0, 0]);
    expect([...(await run(3, []))]).toEqual([0, 0, 0, 0, 0]);
    expect(kiln.lastProfile).toMatchObject({ passes: [{ name: 'axpy' }], pipelinesCompiled: 0 });
  });

  test('sees true lengths: empty, through a pointer, and known only on the device', async () => {
    const measure = await kiln.kernel(`${OUT}
      var<storage> none: array<vec3f>; var<storage> five: array<u32>; var<storage, read_write> kept: array<u32>;
      fn through(none: ptr<storage, array<u32>>) -> u32 { return arrayLength(none); }
      ${ONE} { out[0] = arrayLength(&none); out[1] = through(&five); out[2] = arrayLength( & kept ); kept[0] = 9; }`);
    const five = kiln.array(Uint32Array.of(1, 2, 3, 4, 5));
    const kept = five.compact(kiln.array(Uint32Array.of(0, 1, 0, 1, 1)));
    const results = await kiln.run(measure.dispatch({ threads: 1 }, { out: { length: 3 }, none: [], five, kept }));
    expect(results).toEqual({ out: Uint32Array.of(0, 5, 3), kept: Uint32Array.of(9, 4, 5) });
  });

  test('is dispatched indirectly by what another computed, in one request', async () => {
    const wgsl = `struct Counts { x: u32, y: u32, z: u32 }
      var<storage, read_write> counts: Counts; var<storage, read_write> total: atomic<u32>;
      @compute @workgroup_size(1) fn plan() { counts = Counts(counts.x * 2, 3, 4); }
      override WIDE: u32 = 2; const DEEP = 5;
      @compute @workgroup_size(WIDE * 2, 1, DEEP / 2) fn count() { atomicAdd(&total, 1); }`;
    const [plan, count] = await Promise.all(['plan', 'count'].map((entryPoint) => kiln.kernel(wgsl, { entryPoint })));
    const threadsRun = (size) => count.dispatch(size, { total: 0 }).total.read();
    const planned = (x) => plan.dispatch({ threads: 1 }, { counts: { x, y: 0, z: 0 } }).counts;
    expect(count.workgroupSize).toEqual([4, 1, 2]);
    expect(await threadsRun({ indirect: planned(5) })).toBe(10 * 3 * 4 * 8);
    expect(kiln.lastProfile.bytesDownloaded).toBe(4);
    expect(await threadsRun({ indirect: planned(0) })).toBe(0);
    expect(await threadsRun({ indirect: kiln.array(Uint32Array.of(1, 2, 3)) })).toBe(6 * 8);
    expect(await threadsRun({ threads: [5, 2, 3] })).toBe(8 * 2 * 4);
    await expectKilnError(() => kiln.kernel(wgsl), 'invalid-parameter', 'entryPoint', 'plan, count');
  });

  test.each([
    ['arguments', '', '(BUILTINS)', ''],
    ['a struct', 'struct Ids { BUILTINS } alias Given = Ids;', '(ids: Given)', 'ids.'],
  ])("sees one grid past the device's limit, through %s", async (_, declarations, signature, from) => {
    const builtins = `@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u,
      @builtin(workgroup_id) group: vec3<u32>, @builtin(num_workgroups) groups: vec3u,`;
    const wgsl = `var<storage, read_write> out: array<array<vec3u, 4>>; ${declarations}
      @compute @workgroup_size(2, 3) fn main${signature} {out[${from}id.x + 10 * (${from}id.y + 9 * ${from}id.z)] =
        array(${from}id, ${from}local, ${from}group, ${from}groups); }`.replace('BUILTINS', builtins);
    const device = withLimits(await plainDevice(), { maxComputeWorkgroupsPerDimension: 2 });
    const out = await withEngine({ device }, async (narrow) =>
      (await narrow.kernel(wgsl)).dispatch({ threads: [9, 9, 4] }, { out: { length: 360 } }).out.read(),
    );
    const idsOf = (x, y, z) => [
      [x, y, z],
      [x % 2, y % 3, 0],
      [x >> 1, Math.floor(y / 3), z],
      [5, 3, 4],
    ];
    expect(out).toEqual(
      Array.from({ length: 360 }, (_, i) => idsOf(i % 10, Math.floor(i / 10) % 9, Math.floor(i / 90))),
    );
    device.destroy();
  });

  test('takes a query as its array, and { length } for zeros inside a struct', async () => {
    const used = await kiln.kernel(`struct Found { count: atomic<u32>, bins: array<u32> }
      var<storage> counts: array<u32>; var<storage, read_write> found: Found;
      ${ONE} { for (var i = 0u; i < 4; i++) { if (counts[i] > 0) { found.bins[atomicAdd(&found.count, 1)] = i; } } }`);
    const counts = kiln.array(Uint32Array.of(3, 1, 3)).histogram({ bins: 4 });
    const run = (length) =>
      used.dispatch({ threads: 1 }, { counts, found: { count: 0, bins: { length } } }).found.read();
    expect(await run(3)).toEqual({ count: 2, bins: [1, 3, 0] });
    await expectKilnError(() => run(-1), 'invalid-parameter', 'found.bins: length');
  });

  test.each([
    ['A / 2 * 2', 8],
    ['A % 4 + (1 << 2)', 5],
    ['V.y * max(V.x, 4)', 12],
  ])('works out a workgroup size of %s', async (size, value) => {
    const constants = 'const A = 9; const V: vec2<u32> = vec2(2, 3);';
    const kernel = await kiln.kernel(`${OUT} ${constants} @compute @workgroup_size(${size}) fn main() {}`);
    expect(kernel.workgroupSize).toEqual([value, 1, 1]);
  });

  test('steps a kept buffer without another upload', async () => {
    const step = await kiln.kernel(`struct Body { at: vec3f, speed: vec3f }
      var<storage, read_write> bodies: array<Body>;
      ${MAIN} { if (id.x < arrayLength(&bodies)) { bodies[id.x].at += bodies[id.x].speed; } }`);
    let bodies = step.buffer('bodies', [{ at: [0, 1, 2], speed: [1, 2, 3] }]).keep();
    for (let i = 0; i < 4; i++) {
      const next = step.dispatch({ threads: bodies.length }, { bodies }).bodies.keep();
      await next.ready();
      bodies.dispose();
      bodies = next;
    }
    expect(kiln.lastProfile.bytesUploaded).toBe(0);
    expect(await bodies.read()).toEqual([{ at: [4, 9, 14], speed: [1, 2, 3] }]);
    bodies.dispose();
  });
});

describe('plain values', async () => {
  // Each is copied on the device, member by member, to and from plain words: so a wrong offset cannot cancel out.
  const probe = await kiln.kernel(`
    struct All { first: f32, inner: array<Inner, N - 1>, turn: mat3x3f, flat: mat3x2<f32>, last: Pair, rest: array<Tail> }
    struct Inner { @size(20) a: Word, b: Word, @align(32) tail: Tail, v: vec3<i32>, w: i32 }
    struct Tail { x: u32 }
    alias Word = u32; alias Pair = vec2u; const N = 3;
    var<storage, read_write> all: All; var<uniform> uniforms: Inner; var<storage, read_write> seen: array<f32>;
    ${ONE} {
      let inner = all.inner[1];
      let values = array(all.first, f32(inner.a), f32(inner.b), f32(inner.tail.x), f32(inner.v.z), f32(inner.w),
        all.turn[2].y, all.flat[2].x, f32(all.last.y), f32(all.rest[2].x), f32(arrayLength(&all.rest)));
      for (var i = 0; i < 11; i++) { seen[i] = values[i]; }
      all.inner[0] = uniforms;
    }`);
  const inner = (n) => ({ a: n, b: n + 1, tail: { x: n + 2 }, v: [0, 1, -n], w: n + 3 });
  const all = {
    first: 0.5,
    inner: [inner(10), inner(20)],
    turn: [1, 4, 7].map((n) => [n, n + 1, n + 2]),
    flat: [1, 3, 5].map((n) => [n, n + 1]),
    last: [8, 9],
    rest: [{ x: 1 }, { x: 2 }, { x: 2 ** 31 }],
  };
  const run = (changes) =>
    probe.dispatch({ threads: 1 }, { all: { ...all, ...changes }, uniforms: inner(30), seen: { length: 11 } });

  test('are laid out as the device lays them out', async () => {
    const results = await kiln.run(run({ turn: Float32Array.from(all.turn.flat()), flat: all.flat.flat() }));
    expect([...results.seen]).toEqual([0.5, 20, 21, 22, -20, 23, 8, 5, 9, 2 ** 31, 3]);
    expect(results.all).toEqual({ ...all, inner: [inner(30), inner(20)] });
    expect((await run({ rest: [] }).all.read()).rest).toEqual([]);
  });

  test.each([
    [{ first: '1' }, 'all.first must be a number (f32), got "1"'],
    [{ last: [1, -1] }, 'all.last[1] must be a whole number from 0 to 4294967295 (u32), got -1'],
    [{ last: [1] }, 'the length of all.last must be 2 (vec2u), got 1'],
    [{ last: Float32Array.of(1, 2) }, 'must be a plain list or a Uint32Array'],
    [{ rest: [{ x: 1 }, {}] }, 'all.rest[1].x must be a whole number'],
    [{ rest: [null] }, 'all.rest[0] must be an object with x (Tail), got null'],
    [{ rest: undefined }, 'all.rest must be a list'],
    [{ frist: 1 }, 'has no member "frist"'],
  ])('are refused with the place that is wrong (%#)', (changes, message) =>
    expectKilnError(() => run(changes), 'invalid-parameter', message),
  );
});

describe('images', () => {
  const mirror = (format) =>
    kiln.kernel(`var source: texture_2d<f32>; var result: texture_storage_2d<${format}, write>;
      var<uniform> min: i32; struct kiln_0_pixels { source: u32 }
      @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(result, id.xy, textureLoad(source,
          vec2(i32(textureDimensions(source, 0).x - id.x) - min, array<i32, 2>(0, i32(id.y))[1]), 0u,));
      }`);

  test.each([
    ['u8', 'rgba32float', 'f32'],
    ['u16', 'rgba16unorm', 'u16'],
    ['f32', 'rgba8unorm', 'u8'],
  ])('are read as %s and written as %s', async (from, declared, format) => {
    const kernel = await mirror(declared);
    for (const [width, height] of AWKWARD_SIZES) {
      const pixels = noise(width, height, { format: from, translucent: true });
      const bindings = { source: kiln.fromPixels(pixels), result: { width, height }, min: 1 };
      const source = fromPixels(pixels);
      const data = source.data.map((_, i) => source.data[i + 4 * (width - 1 - 2 * ((i >> 2) % width))]);
      expectPixels(await kernel.dispatch({ threads: [width, height] }, bindings).result.pixels(), {
        ...source,
        format,
        data,
      });
    }
  });

  test('keep what is not written, and are transparent past their edges', async () => {
    const paint = await kiln.kernel(`var canvas: texture_storage_2d<rgba8unorm, read_write>;
      ${ONE} {
        textureStore(canvas, vec2(0, 1), textureLoad(canvas, vec2(0, 0)).bgra);
        textureStore(canvas, vec2(1, 0), textureLoad(canvas, vec2(-1, 1)));
        textureStore(canvas, vec2(5, 0), vec4(1));
      }`);
    const run = async (canvas) => [...(await paint.dispatch({ threads: 1 }, { canvas }).canvas.pixels()).data];
    const color = [10, 20, 30, 255];
    expect(await run(kiln.fromPixels(flat(2, 2, color, 'f32')))).toEqual([
      ...color,
      0,
      0,
      0,
      0,
      30,
      20,
      10,
      255,
      ...color,
    ]);
    expect(await run({ width: 2, height: 2 })).toEqual(Array(16).fill(0));
    await expectKilnError(() => run([1]), 'invalid-parameter', 'canvas must be an image, or the { width, height }');
    await expectKilnError(() => run({ width: 0, height: 2 }), 'invalid-parameter', 'canvas: width');
    await expectKilnError(() => run({ width: 1e6, height: 1e6 }), 'too-large', 'canvas');
  });
});

describe('a mistake', () => {
  const good = { a: 1, x: [1], y: [2] };

  test.each([
    [{ y: undefined }, 'axpy: the binding y (array<f32>) is missing'],
    [{ xx: [1] }, 'there is no binding named "xx"; did you mean x?'],
    [{ x: kiln.array(Uint32Array.of(1)) }, 'x is declared as array<f32>, got an array of u32'],
    [{ x: Float64Array.of(1) }, 'x must be a plain list or a Float32Array'],
    [{ x: { length: 1 } }, 'x must be a list'],
    [{ y: { length: -1 } }, 'y: length must be a whole number'],
    [{ x: kiln.fromPixels(flat(1, 1, [0, 0, 0, 0])) }, 'var x: texture_2d<f32>'],
    [{ a: kiln.array(Float32Array.of(1)) }, 'the uniform a must be a plain value'],
  ])('in a binding is named (%#)', (changes, message) =>
    expectKilnError(() => axpy.dispatch({ threads: 1 }, { ...good, ...changes }), 'invalid-parameter', message),
  );

  test('in the type of a buffer is named', async () => {
    const holding = (members) => kiln.kernel(`struct S { ${members} } var<storage, read_write> s: S; ${ONE} {}`);
    const s = (await holding('a: f32')).buffer('s', { a: 1 });
    const other = await holding('a: u32');
    await expectKilnError(() => other.dispatch({ threads: 1 }, { s }), 'invalid-parameter', 'another kind of S');
    await expectKilnError(() => other.dispatch({ indirect: s }, { s }), 'invalid-parameter', 'three u32');
  });

  test.each([
    [{ threads: [4, 0] }, 'invalid-parameter', 'threads in y must be a whole number from 1 up, got 0'],
    [{ workgroups: 1.5 }, 'invalid-parameter', 'workgroups in x'],
    [{ workgroups: [1, 1, 1, 1] }, 'invalid-parameter', 'one, two or three'],
    [{ threads: 1, workgroups: 1 }, 'invalid-parameter', '{ threads }, { workgroups } or { indirect }'],
    [{ indirect: kiln.array(Uint32Array.of(1, 1)) }, 'invalid-parameter', 'three u32'],
    [{ threads: 2 ** 32 + 1 }, 'too-large', '4294967360 threads in x, and the limit is 4294967296'],
    [{ workgroups: [1e5, 1e5] }, 'too-large', '100000×100000×1 workgroups'],
  ])('in the size is named (%#)', (size, code, message) =>
    expectKilnError(() => axpy.dispatch(size, good), code, message),
  );

  test.each([
    [`${OUT} ${ONE} { out[0] = é; }`, 'shader-error', "k.wgsl:1:92: unresolved value 'é'"],
    [`/* é */ var<storage> x: array<f64>;\n${ONE} {}`, 'shader-error', "k.wgsl:1:31: unresolved type 'f64'"],
    [
      `${OUT}\n@compute @workgroup_size(4, 0) fn main() {}`,
      'shader-error',
      /k.wgsl:2:29: .*workgroup_size.* at least 1/,
    ],
    [
      `${OUT}\n@compute @workgroup_size(32, 32) fn main() {}`,
      'too-large',
      '2:10: the workgroup is 32×32×1 threads, and this GPU allows 256 in all',
    ],
    [`${OUT}\n@compute @workgroup_size(1, 1, 128) fn main() {}`, 'too-large', 'allows 64 in z'],
    [`${OUT}\nvar<workgroup> tile: array<vec4f, 1025>; ${ONE} { _ = tile[0]; }`, 'too-large', '2:1: tile brings'],
    [`${OUT} var<uniform> big: array<vec4f, 4097>; ${ONE} {}`, 'too-large', 'the uniform big'],
    [`${OUT} override n: u32; ${ONE} { out[0] = n; }`, 'shader-error', 'the override n needs a value'],
    [`${OUT} var s: sampler; ${ONE} {}`, 'shader-error', 'cannot bind s, a sampler'],
    [
      `${OUT} var t: texture_2d<f32>;\n${ONE} { _ = textureNumLevels(t); }`,
      'shader-error',
      '2:62: the image t can be given only to',
    ],
    [
      `const N = bitcast<u32>(1e-44f); var<storage, read_write> a: array<u32, N>; ${ONE} {}`,
      'shader-error',
      '1:61: cannot work out array<u32, N>',
    ],
    [`${OUT} fn main() {}`, 'shader-error', '@compute'],
    [`${ONE} {}`, 'shader-error', 'writes nothing'],
    [undefined, 'invalid-parameter', 'must be a string'],
  ])('in the WGSL is shown at its place (%#)', (wgsl, code, message) =>
    expectKilnError(() => kiln.kernel(wgsl, { name: 'k.wgsl' }), code, message),
  );

  test('of too many buffers is named', async () => {
    const names = [...'abcdefghi'];
    const kernel = await kiln.kernel(
      `${names.map((name) => `var<storage, read_write> ${name}: u32;`).join('')} ${ONE} {}`,
    );
    const bindings = Object.fromEntries(names.map((name) => [name, 0]));
    await expectKilnError(
      () => kernel.dispatch({ threads: 1 }, bindings),
      'too-large',
      'binds 9 storage',
      'limit is 8',
    );
  });

  test('of backend comes with advice', async () => {
    const cpu = await engineFor('cpu');
    await expectKilnError(() => cpu.kernel(`${OUT} ${ONE} {}`), 'needs-gpu', "backend 'gpu'");
  });
});
