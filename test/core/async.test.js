import { getEventListeners } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forEachConcurrently, Semaphore } from '../../src/core/async/semaphore.ts';

const tick = () => new Promise(setImmediate);

test('a semaphore serves in order, runs what is too heavy alone, and outlives failures', async () => {
  const semaphore = new Semaphore(10);
  const running = new Set();
  const seen = [];
  const run = (weight, name) =>
    semaphore.run(
      async () => {
        seen.push([...running.add(name)].join(''));
        await tick();
        running.delete(name);
        if (name === 'c') throw new Error('c');
      },
      { weight },
    );
  await Promise.allSettled([run(4, 'a'), run(6, 'b'), run(50, 'c'), run(1, 'd')]);
  expect(seen).toEqual(['a', 'ab', 'c', 'd']);
});

test('claims never pass the capacity, and start in the order of the calls', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.integer({ min: 0, max: 7 }), fc.nat(3))), async (claims) => {
      const semaphore = new Semaphore(7);
      const started = [];
      let [taken, most] = [0, 0];
      const work = async (weight, ticks, i) => {
        started.push(i);
        taken += weight;
        most = Math.max(most, taken);
        for (let left = ticks; left > 0; left--) await tick();
        taken -= weight;
      };
      await Promise.all(claims.map(([weight, ticks], i) => semaphore.run(() => work(weight, ticks, i), { weight })));
      expect(most).toBeLessThanOrEqual(7);
      expect(started).toEqual([...claims.keys()]);
    }),
    { seed: 1, numRuns: 50 },
  ));

test('an aborted claim leaves the line at once, and lets those behind it in', async () => {
  const semaphore = new Semaphore(2);
  const controller = new AbortController();
  await semaphore.acquire();
  const heavy = semaphore.acquire({ weight: 2, signal: controller.signal });
  const light = semaphore.run(() => 'ran');
  controller.abort();
  await expect(heavy).rejects.toMatchObject({ code: 'aborted' });
  expect(await light).toBe('ran');
});

test('background claims go last, and any number of claims put one listener on a signal', async () => {
  const semaphore = new Semaphore();
  const { signal } = new AbortController();
  const order = [];
  const runs = Array.from({ length: 40 }, (_, i) =>
    semaphore.run(() => order.push(i), { signal, background: i === 1 }),
  );
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  await Promise.all(runs);
  expect(order.slice(0, 3).concat(order.at(-1))).toEqual([0, 2, 3, 1]);
});

test('a concurrent loop keeps to its limit, and throws its first failure once the rest has settled', async () => {
  const events = [];
  const loop = forEachConcurrently([1, 2, 3, 4, 5], 2, async (item) => {
    events.push(`start ${item}`);
    for (let i = 0; i < item; i++) await tick();
    events.push(`end ${item}`);
    if (item >= 2) throw new Error(`item ${item}`);
  });
  await expect(loop).rejects.toThrow('item 2');
  expect(events).toEqual(['start 1', 'start 2', 'end 1', 'start 3', 'end 2', 'end 3']);
});
