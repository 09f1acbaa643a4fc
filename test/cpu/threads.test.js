import { expect, onTestFinished, test } from 'vitest';
import { startEngine } from '../../src/api/start-engine.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { fromPixels } from '../reference/image.js';
import { boxBlur } from '../reference/operations/blur.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { flat, noise } from '../support/images.js';

/** Large enough to be worth a second thread. */
const source = noise(901, 700, { translucent: true });
const expected = boxBlur.reference(fromPixels(source), { radius: 1 });
const expectBlurred = (pixels) => expectPixels(pixels, expected, { weighted: true });

/** `post` stands between the engine and each worker. */
async function engineWith(threads, { post = (send) => send(), start = nodePlatform.startWorker } = {}) {
  const counts = { workers: 0, tasks: 0 };
  const startWorker = (events) => {
    counts.workers++;
    const worker = start(events);
    const postCounted = (request, transfer) => {
      if (!request.task) return worker.post(request, transfer);
      post(() => worker.post(request, transfer), worker, ++counts.tasks);
    };
    return { ...worker, post: postCounted };
  };
  const kiln = await startEngine({ ...nodePlatform, startWorker }, { backend: 'cpu', threads });
  onTestFinished(() => kiln.dispose());
  return { kiln, counts };
}

/** Short tasks wait for no worker, so this repeats a request until one has taken part. */
async function untilShared(counts, request) {
  const before = counts.tasks;
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; ) {
    const pixels = await request();
    if (counts.tasks > before) return pixels;
  }
  throw new Error('no task went to a worker');
}

function shared(data, byteOffset) {
  const copy = new Uint8ClampedArray(new SharedArrayBuffer(byteOffset + data.length), byteOffset);
  copy.set(data);
  return copy;
}

test('one thread does short tasks itself, and starts no worker', async () => {
  const { kiln, counts } = await engineWith(1);
  expectBlurred(await kiln.fromPixels(source).boxBlur(1).pixels());
  expect(counts.workers).toBe(0);
});

test('workers and the calling thread share tiles, in plain and in shared memory at any offset', async () => {
  const { kiln, counts } = await engineWith(3);
  expectBlurred(await untilShared(counts, () => kiln.fromPixels(source).boxBlur(1).pixels()));
  for (const byteOffset of [0, 4, 1]) {
    const image = kiln.fromPixels({ ...source, data: shared(source.data, byteOffset) }, { copy: false });
    const into = shared(source.data, byteOffset);
    expectBlurred(await untilShared(counts, () => image.boxBlur(1).pixels({ into })));
  }
  expect(counts.workers).toBeLessThanOrEqual(2);
});

test('a worker that dies with a task is replaced, and the work is done again', async () => {
  const post = (send, worker, task) => (task === 1 ? worker.terminate() : send());
  const { kiln, counts } = await engineWith(2, { post });
  const request = () => kiln.fromPixels(source).boxBlur(1).pixels();
  expectBlurred(await untilShared(counts, request));
  expectBlurred(await untilShared(counts, request));
  expect(counts.workers).toBe(2);
});

test('the work is done again even if its kept input has been disposed of meanwhile', async () => {
  const { kiln } = await engineWith(1, { post: (send, worker, task) => (task === 1 ? worker.terminate() : send()) });
  const gray = flat(8, 8, [90, 90, 90, 255]);
  const kept = kiln.fromPixels(gray).saturate(1).keep();
  await kept.ready();
  const blurred = kept.boxBlur(1500).pixels();
  kept.dispose();
  expect(await blurred).toEqual(gray);
});

test('where workers cannot start, short tasks still run, and long ones say why they cannot', async () => {
  const start = (events) => {
    setImmediate(() => events.died('not allowed'));
    return { post() {}, setBusy() {}, terminate() {} };
  };
  const { kiln, counts } = await engineWith(2, { start });
  const image = kiln.fromPixels(source);
  for (let i = 0; i < 3; i++) expectBlurred(await image.boxBlur(1).pixels());
  expect(counts.workers).toBe(1);
  await expectKilnError(() => image.boxBlur(2000).pixels(), 'cpu-failed', 'not allowed');
});

test('work that is lighter than its parcels starts no worker', async () => {
  const { kiln, counts } = await engineWith(8);
  const { data } = await kiln
    .fromPixels({ width: 2000, height: 1000, data: new Uint8Array(8e6) }, { copy: false })
    .invert()
    .pixels();
  expect([...data.subarray(-4), counts.workers]).toEqual([255, 255, 255, 0, 0]);
});

test('costly steps that bytes are looked up for start no worker either', async () => {
  const { kiln, counts } = await engineWith(8);
  let image = kiln.fromPixels(flat(700, 700, [0, 90, 255, 255]), { copy: false });
  for (let i = 0; i < 4; i++) image = image.gamma(2).gamma(0.5);
  const { data } = await image.pixels();
  expect([...data.subarray(-4), counts.workers]).toEqual([0, 90, 255, 255, 0]);
});

test('a thin image under a wide filter is cut into tiles of a moderate size', async () => {
  const { kiln } = await engineWith(1);
  const image = kiln.fromPixels({ width: 1, height: 100_000, data: new Uint8Array(400_000) });
  const [, rows] = image
    .boxBlur(2000)
    .explain()
    .passes[0].tiling.match(/1×(\d+)/);
  expect(4 * 4001 * (4000 + Number(rows))).toBeLessThan(2 ** 28);
});
