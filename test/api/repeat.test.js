import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runScript } from '../support/cli.js';
import { BACKENDS, describeBackends, plainDevice, plainEngine, spyOnDevice, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { flat } from '../support/images.js';

const RING = 211;
const ringOf = (turns) => Uint32Array.from({ length: RING }, (_, i) => (i + turns) % RING);

/** A ring of numbers that each round turns by one, so that its first element says how many rounds there were. */
function turning(kiln) {
  const indices = kiln.array(ringOf(1));
  return { start: kiln.array(ringOf(0)), step: (ring) => ring.gather(indices), measure: (ring) => ring.slice(0, 1) };
}

describeBackends('repeat', (kiln, backend) => {
  const { start, step, measure } = turning(kiln);

  test('makes as many rounds as it is told, and numbers them', () =>
    checkProperty(fc.integer({ min: 0, max: 100 }), async (rounds) => {
      const seen = [];
      const result = await kiln.repeat(start, (ring, round) => seen.push(round) && step(ring), { rounds });
      expect(result).toMatchObject({ rounds, stopped: false });
      expect(seen).toEqual([...Array(rounds).keys()]);
      expect(await result.state.read()).toEqual(ringOf(rounds));
      result.dispose();
      await expectKilnError(() => result.state.read(), 'disposed');
    }));

  test('ends with exactly the round in which the stop came, or at the bound', () =>
    checkProperty(
      fc.tuple(fc.integer({ min: 1, max: 120 }), fc.integer({ min: 0, max: 120 })),
      async ([stop, most]) => {
        const seen = [];
        const until = ([first]) => seen.push(first) && first >= stop;
        const { state, rounds, stopped, dispose } = await kiln.repeat(start, step, { rounds: most, measure, until });
        expect([rounds, stopped]).toEqual([Math.min(stop, most), stop <= most]);
        expect(seen).toEqual(Array.from({ length: rounds }, (_, i) => i + 1));
        expect(await state.read()).toEqual(ringOf(rounds));
        dispose();
      },
    ));

  test('rounds an image after every round, however the rounds are sent', async () => {
    const gray = kiln.fromPixels(flat(5, 3, [100, 200, 40, 255]));
    let expected = [100, 200, 40];
    for (let round = 0; round < 40; round++) expected = expected.map((level) => Math.round(level * 1.003));
    const brighter = (image) => image.brightness(1.003);
    for (const [each, options] of [
      [brighter, {}],
      [async (image) => brighter(image), {}],
      [brighter, { measure: (image) => image.stats(), until: () => false }],
    ]) {
      const { state, dispose } = await kiln.repeat(gray, each, { rounds: 40, ...options });
      expect([...(await state.pixels()).data.subarray(0, 4)]).toEqual([...expected, 255]);
      dispose();
    }
  });

  test('carries several values, and measures the change from the round before', async () => {
    const dot = flat(41, 1, [0, 0, 0, 255]);
    dot.data.fill(255, 0, 3);
    const lit = (image) => image.toArray({ channels: 'red' }).reduce('sum');
    const { state, rounds, dispose } = await kiln.repeat(
      { image: kiln.fromPixels(dot), ring: start, constant: start },
      ({ image, ring, constant }) => ({ image: image.dilate(1), ring: step(ring), constant, other: 'left out' }),
      {
        rounds: 1000,
        measure: ({ image }, previous) => lit(image.composite({ image: previous.image, mode: 'difference' })),
        until: (change) => change === 0,
      },
    );
    expect([rounds, Object.keys(state)]).toEqual([41, ['image', 'ring', 'constant']]);
    const results = await kiln.run({ lit: lit(state.image), ring: state.ring, constant: state.constant });
    expect(results).toEqual({ lit: 41 * 255, ring: ringOf(41), constant: ringOf(0) });
    dispose();
  });

  test('lets an asynchronous step use its state, which is computed once', async () => {
    let passes = 0;
    await withEngine({ backend, onPlan: (plan) => (passes += plan.passes.length) }, async (own) => {
      const ring = turning(own);
      const seen = [];
      const watching = async (state) => seen.push((await state.read())[0]) && ring.step(state);
      await own.repeat(ring.start, watching, { rounds: 10 });
      expect([seen, passes]).toEqual([[...Array(10).keys()], 10]);
    });
  });

  test('sends many rounds in each request', async () => {
    let requests = 0;
    await withEngine({ backend, onPlan: () => requests++ }, async (own) => {
      const ring = turning(own);
      await own.repeat(ring.start, ring.step, { rounds: 320 });
      expect(requests).toBe(10);
    });
  });

  test.each([
    ['with', { measure, until: () => false }],
    ['without', {}],
  ])('is stopped by a timer %s a measure, and leaves its start as it was', async (_, options) => {
    const endless = { ...options, rounds: 1e15, signal: AbortSignal.timeout(30) };
    await expectKilnError(() => kiln.repeat(start, step, endless), 'aborted');
    expect(await start.read()).toEqual(ringOf(0));
  });

  test("passes on a step's own error, and frees the states so far", async () => {
    let last;
    const failing = async (ring, round) => {
      last = ring;
      if (round === 3) throw new RangeError('mine');
      return step(ring);
    };
    await expect(kiln.repeat(start, failing, { rounds: 9 })).rejects.toThrow(RangeError);
    await expectKilnError(() => last.read(), 'disposed');
  });

  test.each([
    [[ringOf(0), step, { rounds: 1 }], 'the start must be an image, an array or a buffer, or an object of those'],
    [[{ start, count: 3 }, step, { rounds: 1 }], 'count in the start must be an image, an array or a buffer, got 3'],
    [[start, undefined, { rounds: 1 }], 'the step is missing'],
    [[start, step], 'rounds is missing'],
    [[start, step, { rounds: Infinity }], 'rounds must be a whole number'],
    [[start, step, { rounds: 1, until: () => true }], 'measure is missing'],
    [[start, step, { rounds: 1, measure }], 'until is missing'],
    [[start, () => {}, { rounds: 1 }], 'the result of round 0 must be an image, an array or a buffer, got undefined'],
    [[{ ring: start }, ({ ring }) => ring, { rounds: 1 }], 'the result of round 0 must be { ring }'],
    [[{ ring: start }, () => ({ rign: start }), { rounds: 1 }], 'ring in the result of round 0'],
    [[start, step, { rounds: 1, measure: () => 1, until: () => true }], 'the result of measure must be'],
    [[start, step, { rounds: 1, measure, until: async () => false }], 'the result of until must be true or false'],
  ])('names mistake %#', (args, message) => expectKilnError(() => kiln.repeat(...args), 'invalid-parameter', message));
});

describe('repeat with a full kernel', () => {
  const FALL = `struct Body { height: f32, speed: f32 }
    var<storage, read_write> bodies: array<Body>; var<storage, read_write> heights: array<f32>;
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
      bodies[id.x].speed -= 1; bodies[id.x].height += bodies[id.x].speed; heights[id.x] = bodies[id.x].height;
    }`;

  async function falling(kiln) {
    const kernel = await kiln.kernel(FALL);
    const bodies = kernel.buffer(
      'bodies',
      [1000, 5000].map((height) => ({ height, speed: 0 })),
    );
    const step = (state) => kernel.dispatch({ threads: 2 }, state);
    return { start: { bodies, heights: kiln.array(new Float32Array(2)) }, step };
  }

  test('carries buffers, and stops on what the kernel wrote', async () => {
    const kiln = await plainEngine();
    const { start, step } = await falling(kiln);
    const stop = { measure: ({ heights }) => heights.reduce('min'), until: (lowest) => lowest <= 0 };
    const { state, rounds, dispose } = await kiln.repeat(start, step, { rounds: 100, ...stop });
    // After n rounds a body has fallen n (n + 1) / 2.
    expect(rounds).toBe(45);
    expect(await state.bodies.read()).toEqual([1000, 5000].map((height) => ({ height: height - 1035, speed: -45 })));
    dispose();
  });

  test.each([
    ['with', { measure: ({ heights }) => heights, until: () => false }],
    ['without', {}],
  ])('takes no more device memory as it goes on, %s a measure', (_, options) =>
    withEngine({ backend: 'gpu' }, async (kiln) => {
      const { start, step } = await falling(kiln);
      const calls = spyOnDevice(kiln.device, ['createBuffer']);
      const counts = [];
      await kiln.repeat(start, (state) => counts.push(calls.length) && step(state), { rounds: 800, ...options });
      expect(counts.at(-1)).toBe(counts[300]);
    }),
  );

  test('fails by name when the device is lost half-way, and then works again from the same start', () =>
    withEngine({ backend: 'gpu', onWarning() {} }, async (kiln) => {
      const { start, step } = await falling(kiln);
      const losing = (state, round) => {
        if (round === 200) kiln.device.destroy();
        return step(state);
      };
      await expectKilnError(
        () => kiln.repeat(start, losing, { rounds: 300 }),
        'device-lost',
        'repeat: the GPU was lost',
      );
      kiln.device.destroy();
      const { state } = await kiln.repeat(start, step, { rounds: 100 });
      expect([...(await state.heights.read())]).toEqual([1000 - 5050, 5000 - 5050]);
    }));
});

test('a loop that the GPU has no room for runs on the CPU to its end', async () => {
  const options = { device: await plainDevice(), memoryBudget: 2 ** 16, onWarning() {} };
  await withEngine(options, async (kiln) => {
    const indices = kiln.array(Uint32Array.from({ length: 20_000 }, (_, i) => (i + 1) % 20_000));
    const { state } = await kiln.repeat(indices, (ring) => ring.gather(indices), { rounds: 300 });
    expect((await state.read())[0]).toBe(301);
  });
});

test.each(BACKENDS)('earlier rounds become garbage on the %s', (backend) => {
  const script = `
    const kiln = await createEngine({ backend: '${backend}' });
    const indices = kiln.array(Uint32Array.of(1, 0));
    const nodes = [];
    const step = (array) => {
      const next = array.gather(indices);
      nodes.push(new WeakRef(next.nodes.elements));
      return next;
    };
    const results = [];
    for (const options of [{}, { measure: (array) => array, until: () => false }])
      results.push(await kiln.repeat(indices, step, { rounds: 500, ...options }));
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    console.log(nodes.filter((node) => node.deref()).length, results.length);`;
  const { stdout, stderr } = runScript(script, { env: { ...process.env, NODE_OPTIONS: '--expose-gc' } });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^\d+ 2\n$/), '']);
  // Only the last batch of each is left.
  expect(Number.parseInt(stdout, 10)).toBeLessThanOrEqual(64);
});
