import { expect, test } from 'vitest';
import { plainEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';

const kiln = await plainEngine();
const WGSL = `struct Pair { a: f32, b: u32 }
  var<storage, read_write> points: array<vec2f>; var<storage, read_write> counts: array<u32>;
  var<storage, read_write> padded: array<vec3f>; var<storage, read_write> pair: Pair;
  var picture: texture_storage_2d<rgba8unorm, write>; var<storage> given: f32;
  @compute @workgroup_size(1) fn main() {
    points[0] += vec2f(1, 2); counts[0] += 3; padded[0].x = given; pair.b = 1; textureStore(picture, vec2u(), vec4f());
  }`;
const OTHERS = { padded: { length: 1 }, pair: { a: 0, b: 0 }, picture: { width: 1, height: 1 }, given: 0 };

/** Each way of binding zeros. */
const waysFor = (kernel) => [
  { points: { length: 1 }, counts: { length: 1 } },
  { points: [[0, 0]], counts: [0] },
  { points: new Float32Array(2), counts: new Uint32Array(1) },
  { points: kiln.array(new Float32Array(2)), counts: kiln.array(new Uint32Array(1)) },
  { points: kernel.buffer('points', [[0, 0]]), counts: kernel.buffer('counts', [0]) },
];

const dispatched = (kernel, bindings) => kernel.dispatch({ threads: 1 }, { ...OTHERS, ...bindings });

test('a declared result is of that kind, whatever was bound', async () => {
  const arrays = await kiln.kernel(WGSL, { results: { points: 'f32', counts: 'u32', picture: 'image' } });
  const buffers = await kiln.kernel(WGSL, { results: { points: 'buffer', counts: 'buffer' } });
  for (const bindings of waysFor(arrays)) {
    const [flat, nested] = [arrays, buffers].map((kernel) => dispatched(kernel, bindings));
    const results = await kiln.run({ ...flat, sum: flat.points.reduce('sum') });
    expect(results).toMatchObject({ points: Float32Array.of(1, 2), counts: Uint32Array.of(3), sum: 3 });
    expect(await kiln.run(nested)).toMatchObject({ points: [[1, 2]], counts: [3] });
  }
});

test('any other result is an array if it is a list of numbers, or was given an array', async () => {
  const kernel = await kiln.kernel(WGSL);
  for (const [i, bindings] of waysFor(kernel).entries()) {
    const { points, counts } = await kiln.run(dispatched(kernel, bindings));
    expect([points, counts]).toEqual([i === 3 ? Float32Array.of(1, 2) : [[1, 2]], Uint32Array.of(3)]);
  }
});

test.each([
  [{ points: 'u32' }, "points is declared as array<vec2f>, so its result must be 'f32' or 'buffer', got 'u32'"],
  [{ padded: 'f32' }, "padded is declared as array<vec3f>, so its result must be 'buffer', got 'f32'"],
  [{ pair: 'f32' }, "pair is declared as Pair, so its result must be 'buffer'"],
  [{ picture: 'buffer' }, "picture is declared as an image, so its result must be 'image'"],
  [{ counts: 'array' }, 'counts must be one of u32, i32, f32, buffer, image'],
  [{ count: 'u32' }, 'did you mean counts?'],
  [{ given: 'f32' }, 'unknown parameter "given"'],
  [['counts'], 'results must be an object'],
])('a kernel that cannot give %j is refused', (results, message) =>
  expectKilnError(() => kiln.kernel(WGSL, { results }), 'invalid-parameter', message),
);

test('a buffer cannot have a length that only the device knows', async () => {
  const kernel = await kiln.kernel(WGSL, { results: { counts: 'buffer' } });
  const some = kiln.array(Uint32Array.of(0, 1));
  const bindings = { points: { length: 1 }, counts: some.compact(some) };
  await expectKilnError(() => dispatched(kernel, bindings), 'invalid-parameter', 'counts', 'an array of up to 2');
});
