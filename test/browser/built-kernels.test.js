// The browser's build rewrites every .wgsl file, and leaves stubs for much of the code. It runs in Node too, where trying
// them all is quick.

import { describe, expect, test } from 'vitest';
import * as inNode from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import { findMismatch } from '../support/compare.js';
import { engineFor } from '../support/engines.js';
import { firstCaseOf, NAMES, SOURCE, specs } from '../support/first-cases.js';
import { channelOf, grayRow } from '../support/images.js';

const { createEngine, listOperations } = await import('../../dist/browser/index.js');
const gpu = await createEngine({ device: (await engineFor('gpu')).device });
const cpu = await createEngine({ backend: 'cpu', threads: 1 });

test('operations are described as in Node', () => {
  expect(listOperations()).toEqual(inNode.listOperations());
});

test('a plan is explained before its shaders have loaded', () => {
  for (const result of [
    gpu.fromPixels(SOURCE).boxBlur(1),
    gpu.array(Uint32Array.of(2, 1)).sort().toImage({ width: 2, height: 1 }),
  ]) {
    const [{ workgroupSize }] = result.explain().passes[0].dispatches;
    expect(workgroupSize.reduce((total, side) => total * side)).toBeGreaterThan(1);
  }
});

test('a request that waits for its code is joined with others, and outlasts the result that it reads', async () => {
  const kept = cpu
    .fromPixels({ width: 1, height: 1, data: Uint8Array.of(0, 255, 0, 255) })
    .invert()
    .keep();
  const results = cpu.run({ tensor: kept.toTensor(), file: kept.encode('ppm'), pixels: kept });
  kept.dispose();
  const { tensor, file, pixels } = await results;
  expect([...tensor.data]).toEqual([1, 0, 1]);
  expect([...file.slice(-3)]).toEqual([255, 0, 255]);
  expect([...pixels.data]).toEqual([255, 0, 255, 255]);
  await expect(cpu.fromPixels(SOURCE).toTensor({ layout: 'wch' })).rejects.toThrow(/toTensor: layout/);
});

test('the search for a subject and the trim load on demand, even in the frames of an animation', async () => {
  // A subject on the right, too faint for its going to be a cut. Only what is carried then keeps the window there.
  const frames = [grayRow([9, 9, 9, 9, 9, 9, 40, 9]), grayRow([1, 2, 3, 4, 5, 6, 7, 8])];
  const crop = (image) => image.resize({ width: 3, height: 1, position: 'attention' });
  expect(() => crop(cpu.fromPixels(frames[0])).explain()).toThrow(/has not downloaded/);
  const stream = frames.map((frame) => cpu.fromPixels(frame)).values();
  const cropped = [];
  for await (const { image } of cpu.fromFrames(stream, { delayMs: 20 }).map(crop).frames()) {
    cropped.push(channelOf(await image.pixels(), 0));
  }
  expect(cropped).toEqual([
    [9, 40, 9],
    [6, 7, 8],
  ]);
  expect((await cpu.fromPixels(frames[0]).trimBorder()).region).toEqual({ x: 6, y: 0, width: 1, height: 1 });
});

test("arrays' maps and transforms load on demand", async () => {
  const impulse = cpu.array(Float32Array.of(1, 0, 0, 0)).map('k * x', { k: 3 });
  expect(await impulse.gather(cpu.array(Uint32Array.of(1, 0))).reduce('argmax')).toBe(1);
  expect([...(await impulse.fft().map('x + 1').read())]).toEqual([4, 1, 4, 1]);
});

describe.each([
  ['gpu', gpu],
  ['cpu', cpu],
])('on the %s', (_, kiln) => {
  test.each(NAMES)('%s matches its reference', async (op) => {
    const { parameters, forReference = parameters } = await firstCaseOf(kiln, op);
    const pixels = await kiln.fromPixels(SOURCE)[op](parameters).pixels();
    const expected = specs[op].reference(fromPixels(SOURCE), forReference);
    expect(findMismatch(pixels, expected, specs[op].compare?.(forReference, 'u8'))).toBeUndefined();
  });

  test('arrays and measurements give known values', async () => {
    const numbers = Uint32Array.from({ length: 20_000 }, (_, i) => (7 * i) % 20_000);
    const sorted = kiln.array(numbers).sort();
    const odd = sorted.compact(kiln.array(numbers.map((_, i) => i % 2)));
    expect(await odd.scan().read()).toEqual(Uint32Array.from({ length: 10_000 }, (_, i) => i * i));
    expect(await odd.reduce('sum')).toBe(10_000 ** 2);
    const image = kiln.fromPixels({ width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 255, 0, 0, 255) });
    expect((await image.stats()).red.mean).toBeCloseTo(0.5, 6);
    expect([...(await image.toTensor()).data].filter(Boolean)).toEqual([1]);
  });

  test('the scene entry shares the main one, and renders', async () => {
    const { createMesh } = await import('../../dist/browser/scene.js');
    const mesh = createMesh(kiln, { positions: [-9, -9, 0, 9, -9, 0, 0, 9, 0], indices: [0, 1, 2] });
    const view = { width: 1, height: 1, camera: { position: [0, 0, 1] }, light: { direction: [0, 0, 1] } };
    const live = kiln.live(mesh.render(view), [{ op: 'brightness', amount: 0.2 }]);
    expect([...(await live.image.pixels()).data]).toEqual([51, 51, 51, 255]);
  });
});
