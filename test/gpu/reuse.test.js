import { expect, onTestFinished, test, vi } from 'vitest';
import * as slots from '../../src/gpu/commands/slots.ts';
import { createEngine } from '../../src/node/index.ts';
import * as lifetimes from '../../src/plan/lifetimes.ts';
import * as modules from '../../src/wgsl/module.ts';
import { fromPixels } from '../reference/image.js';
import { gaussianBlur } from '../reference/operations/blur.js';
import { engineFor, spyOnDevice } from '../support/engines.js';
import { expectPixels } from '../support/expectations.js';
import { noise } from '../support/images.js';
import { sameBytes } from '../support/spatial.js';
import { TextureCanvas } from '../support/texture-canvas.js';

const { device } = await engineFor('gpu');
const MAKERS = ['createBuffer', 'createBindGroup', 'createShaderModule', 'createComputePipelineAsync'];

async function newEngine() {
  const kiln = await createEngine({ device });
  onTestFinished(() => kiln.dispose());
  return kiln;
}

/** Gives a function that says how often lifetimes, slots or a shader's text have been worked out since. */
function spyOnPlanning() {
  const spies = [
    vi.spyOn(lifetimes, 'deathsAfter'),
    vi.spyOn(slots, 'assignSlots'),
    vi.spyOn(modules, 'codeOfModules'),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  return () => spies.map(({ mock }) => mock.calls.length);
}

test('a request shaped like an earlier one, with other pixels and values, schedules and makes nothing', async () => {
  const kiln = await newEngine();
  const chain = (source, amount) =>
    kiln
      .fromPixels(source)
      .saturate(amount)
      .gaussianBlur(2 + amount / 2)
      .equalize();
  const counts = spyOnPlanning();
  await chain(noise(64, 48), 1).pixels();
  const first = counts();
  expect(first.slice(0, 2)).toEqual([1, 1]);
  const made = spyOnDevice(device, MAKERS);
  const results = [];
  for (const seed of [2, 3, 4]) results.push(await chain(noise(64, 48, { seed }), seed / 4).pixels());
  expect([counts(), made]).toEqual([first, []]);
  expect(results[2]).toEqual(
    await (await newEngine())
      .fromPixels(noise(64, 48, { seed: 4 }))
      .saturate(1)
      .gaussianBlur(2.5)
      .equalize()
      .pixels(),
  );
});

test('new pixels and values reach a schedule that is used again', async () => {
  const kiln = await newEngine();
  for (const [seed, sigma] of [2.1, 3, 2.5].entries()) {
    const source = noise(37, 21, { seed });
    expectPixels(
      await kiln.fromPixels(source).gaussianBlur(sigma).pixels(),
      gaussianBlur.reference(fromPixels(source), { sigma }),
    );
  }
});

test('sources that take turns are each uploaded at most twice', async () => {
  const kiln = await createEngine({ device, profile: true });
  const images = [1, 2, 3].map((seed) => kiln.fromPixels(noise(16, 16, { seed })));
  const uploads = [];
  for (const image of [...images, ...images, ...images]) {
    await image.invert().pixels();
    uploads.push(kiln.lastProfile.bytesUploaded / 1024);
  }
  expect(uploads).toEqual([1, 1, 1, 1, 1, 1, 0, 0, 0]);
  await kiln.dispose();
});

test('a chain of kernels changes one buffer in place, and spares a value that is still needed', async () => {
  const kiln = await newEngine();
  const add = await kiln.kernel(`
    var<storage, read_write> xs: array<u32>;
    var<uniform> step: u32;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { xs[id.x] += step; }`);
  const chain = [kiln.array(Uint32Array.of(0, 1, 2, 3))];
  for (let step = 1; step <= 100; step++) chain.push(add.dispatch({ threads: 4 }, { xs: chain.at(-1), step }).xs);
  const made = spyOnDevice(device, ['createBuffer']);
  const { first, middle, last } = await kiln.run({ last: chain[100], middle: chain[10], first: chain[0] });
  expect([first, middle, last].map((it) => [...it])).toEqual(
    [0, 55, 5050].map((sum) => [sum, sum + 1, sum + 2, sum + 3]),
  );
  // The source, the middle and the last, with the ring and the readback.
  expect(made).toHaveLength(5);
});

test('reading a compacted array downloads what was kept, and not its capacity', async () => {
  const kiln = await createEngine({ device, profile: true });
  const numbers = Uint32Array.from({ length: 2 ** 20 }, (_, i) => i);
  for (const step of [1000, 2 ** 21]) {
    const flags = numbers.map((i) => i % step === 7);
    expect(await kiln.array(numbers).compact(kiln.array(flags)).read()).toEqual(numbers.filter((i) => flags[i]));
    expect(kiln.lastProfile.bytesDownloaded).toBeLessThan(5000);
  }
  expect(
    await kiln
      .array(numbers)
      .compact(kiln.array(new Uint32Array(2 ** 20)))
      .read(),
  ).toHaveLength(0);
  await kiln.dispose();
});

test.each(['gaussianBlur', 'sharpen'])('after its first frame, a live %s compiles nothing as σ moves', async (op) => {
  const kiln = await newEngine();
  const source = kiln.fromPixels(noise(300, 200));
  const chain = kiln.live(source, [{ op, sigma: 0.5 }]);
  const canvas = new TextureCanvas(30, 20);
  await chain.draw(canvas, { size: 'keep' });
  const made = spyOnDevice(device, ['createComputePipelineAsync']);
  for (const sigma of [1, 2.5, 4, 6, 8, 8.1, 16, 17, 33, 50]) {
    chain.steps[0].set({ sigma });
    await chain.draw(canvas, { size: 'keep' });
  }
  expect(made.map(({ descriptor }) => descriptor.label)).toEqual([]);
  chain.steps[0].set({ sigma: 4 });
  expect(await chain.image.pixels()).toEqual(await source[op](4).pixels());
});

test("a tile's schedule, which overwrites its input, never serves an image of the tile's size", async () => {
  const kiln = await createEngine({ device, memoryBudget: 2 ** 20 });
  onTestFinished(() => kiln.dispose());
  const chain = (image) => image.invert().flip('horizontal').pixels();
  await chain(kiln.fromPixels(noise(256, 2048)));
  for (const height of [64, 128, 256]) {
    const source = noise(256, height);
    const kept = kiln.fromPixels(source).keep();
    await chain(kept);
    expect(sameBytes(await kept.pixels(), source)).toBe(true);
    kept.dispose();
  }
});

test('a few small layers compile nothing as they move over each other', async () => {
  const kiln = await newEngine();
  const [canvas, image] = [noise(300, 200), noise(8, 8)].map((it) => kiln.fromPixels(it));
  const drawn = (x) => canvas.composite({ image, x }).composite({ image, x: 200 }).pixels();
  await drawn(0);
  const made = spyOnDevice(device, ['createComputePipelineAsync']);
  for (const x of [100, 198, 500]) await drawn(x);
  expect(made).toEqual([]);
});
