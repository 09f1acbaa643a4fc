// What a server asks of an engine that many requests share.
import { getEventListeners } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startEngine } from '../../src/api/start-engine.ts';
import { IdleTimer } from '../../src/core/async/idle-timer.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { runScript } from '../support/cli.js';
import { BACKENDS, describeBackends, withEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { flat } from '../support/images.js';

const GRAY = [90, 90, 90, 255];

/** A CPU engine with a heavy request under way, whose worker gets no task until `resume`. */
async function stalledEngine() {
  const held = [];
  let workers = 0;
  const startWorker = (events) => {
    const worker = nodePlatform.startWorker(events);
    const isFirst = workers++ === 0;
    const post = (...args) => (isFirst && !held.isOver ? held.push(args) : worker.post(...args));
    if (isFirst) held.send = (args) => worker.post(...args);
    return { ...worker, post };
  };
  const kiln = await startEngine({ ...nodePlatform, startWorker }, { backend: 'cpu', threads: 1 });
  const heavy = kiln.fromPixels(flat(8, 8, GRAY)).apply(Array(3).fill({ op: 'boxBlur', radius: 2000 }));
  const first = heavy.pixels();
  await vi.waitUntil(() => held.length > 1);
  const resume = () => {
    held.isOver = true;
    for (const args of held.splice(0)) held.send(args);
    return first;
  };
  onTestFinished(() => resume().then(() => kiln.dispose()));
  return { kiln, heavy, resume };
}

test('on the CPU, a request that waits for a heavy one is rejected as soon as it is aborted', async () => {
  const { heavy, resume } = await stalledEngine();
  const control = new AbortController();
  const waiting = heavy.pixels({ signal: control.signal });
  await new Promise(setImmediate);
  control.abort();
  await expectKilnError(() => waiting, 'aborted');
  expect(await resume()).toEqual(flat(8, 8, GRAY));
});

test('on the CPU, smaller requests finish beside a heavy one', async () => {
  const { kiln } = await stalledEngine();
  const inverted = await kiln
    .fromPixels(flat(64, 64, GRAY))
    .invert()
    .pixels();
  expect(inverted).toEqual(flat(64, 64, [165, 165, 165, 255]));
  // This one needs a worker too.
  expect(
    await kiln
      .fromPixels(flat(8, 8, GRAY))
      .boxBlur(1500)
      .pixels(),
  ).toEqual(flat(8, 8, GRAY));
});

test('a kept result that is disposed of behind a heavy request serves earlier requests, and no later one', async () => {
  const { kiln, heavy, resume } = await stalledEngine();
  const kept = kiln
    .fromPixels(flat(8, 8, GRAY))
    .saturate(1)
    .keep();
  await kept.ready();
  const earlier = heavy.composite({ image: kept }).pixels();
  kept.dispose();
  const later = expectKilnError(() => kept.invert().pixels(), 'disposed');
  await kiln
    .fromPixels(flat(8, 8, [1, 2, 3, 255]))
    .invert()
    .keep()
    .ready();
  await resume();
  expect(await earlier).toEqual(flat(8, 8, GRAY));
  await later;
});

test('a heavy request holds up the freeing of no kept result that it does not use', async () => {
  const { kiln } = await stalledEngine();
  const kept = kiln
    .fromPixels(flat(8, 8, GRAY))
    .invert()
    .keep();
  await kept.ready();
  kept.dispose();
  await expectKilnError(() => kept.pixels(), 'disposed');
});

test("requests that share a caller's array keep their order", async () => {
  const { kiln, heavy, resume } = await stalledEngine();
  const { data: into } = flat(8, 8, [0, 0, 0, 255]);
  const inverted = (pixels) => kiln.fromPixels(pixels, { copy: false }).invert();
  const requests = [
    heavy.pixels({ into }),
    inverted({ width: 8, height: 8, data: into }).pixels(),
    inverted(flat(8, 8, [1, 1, 1, 255])).pixels({ into }),
  ];
  await resume();
  const [, between] = await Promise.all(requests);
  expect([between.data[0], into[0]]).toEqual([255 - 90, 254]);
});

describeBackends('one signal', (kiln) => {
  test('gets one listener, however many requests share it', async () => {
    const { signal } = new AbortController();
    const image = kiln.fromPixels(flat(8, 8, GRAY)).invert();
    await Promise.all(Array.from({ length: 40 }, () => image.pixels({ signal })));
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  });
});

test.each(BACKENDS)(
  "on the %s, a long side's weights are worked out between turns, and can be aborted",
  async (backend) => {
    const control = new AbortController();
    let turns = 0;
    const yieldToEventLoop = () => {
      if (++turns === 10) control.abort();
      return nodePlatform.yieldToEventLoop();
    };
    const onPlan = vi.fn();
    const kiln = await startEngine({ ...nodePlatform, yieldToEventLoop }, { backend, onPlan });
    onTestFinished(() => kiln.dispose());
    const width = 250_000 - BACKENDS.indexOf(backend);
    const line = kiln
      .fromPixels(flat(8, 8, GRAY))
      .resize({ width, height: 1, fit: 'fill' })
      .gaussianBlur(50);
    await expectKilnError(() => line.pixels({ signal: control.signal }), 'aborted');
    expect([turns, onPlan.mock.calls]).toEqual([10, []]);
    expect((await line.pixels()).data.every((level, i) => level === GRAY[i % 4])).toBe(true);
  },
);

test('an engine that is dropped loses its workers', () => {
  const { stdout, stderr } = runScript(
    `import { once } from 'node:events';
    const exits = [];
    process.on('worker', (worker) => exits.push(once(worker, 'exit')));
    async function use() {
      const kiln = await createEngine({ backend: 'cpu', threads: 2 });
      await kiln.fromPixels({ width: 8, height: 8, data: new Uint8Array(256) }).boxBlur(1500).pixels();
    }
    await use();
    // Twenty seconds are too few for the workers to end by being idle.
    const collecting = setInterval(gc, 20);
    const deadline = setTimeout(() => process.exit(1), 20_000);
    await Promise.all(exits);
    for (const timer of [collecting, deadline]) clearTimeout(timer);
    console.log(exits.length > 0);`,
    { env: { ...process.env, NODE_OPTIONS: '--expose-gc' } },
  );
  expect([stdout, stderr]).toEqual(['true\n', '']);
});

test('an idle timer counts from the end of the last work', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const calls = [];
  const started = performance.now();
  const timer = new IdleTimer(100, () => calls.push(performance.now() - started));
  const work = (start, ms) => setTimeout(() => timer.during(() => new Promise((it) => setTimeout(it, ms))), start);
  for (const [start, ms] of [
    [0, 10],
    [50, 500],
    [600, 10],
    [1000, 10],
  ])
    work(start, ms);
  await vi.advanceTimersByTimeAsync(2000);
  expect(calls).toEqual([710, 1110]);
});

test('a long wait for the GPU polls it from a timer, and leaves setImmediate as it was', async () => {
  const original = globalThis.setImmediate;
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  await withEngine({ backend: 'gpu' }, async (kiln) => {
    // A software driver and a card both take well over the patience to compile and run this.
    await kiln
      .fromPixels(flat(200, 200, GRAY))
      .bilateral(12)
      .pixels();
  });
  const polls = timers.mock.calls.filter(([callback]) => `${callback}`.includes('[native code]'));
  expect(polls.length).toBeGreaterThan(0);
  expect(globalThis.setImmediate).toBe(original);
});
