import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createParticles } from '../../src/scene/index.ts';
import { binParticles, drawGlow, stepParticles } from '../reference/scene.js';
import { describeBackends, engineFor, plainEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { scattered } from '../support/scenes.js';

const LAYOUTS = ['aos', 'soa'];
const { NaN: NAN, POSITIVE_INFINITY: INFINITY } = Number;
const STRAYS = [NAN, 0.5, 0.5, NAN, INFINITY, 0.5, 0.5, -INFINITY, -0.01, 0.5, 1, 0.5, 0.5, 1.02, 3e38, -3e38];

const sizes = { width: fc.integer({ min: 1, max: 90 }), height: fc.integer({ min: 1, max: 70 }) };
const crowds = fc
  .record({ count: fc.nat(200), seed: fc.nat() })
  .map(({ count, seed }) => scattered(count, { seed, overhang: 0.2 }));

async function expectBins(kiln, positions, options, layout) {
  const { counts, offsets, indices } = createParticles(kiln, { positions }, { layout }).bin(options);
  const got = await kiln.run({ counts, offsets, indices });
  const lists = binParticles(positions, options);
  const starts = [0];
  for (const { length } of lists) starts.push(starts.at(-1) + length);
  expect([...got.counts]).toEqual(lists.map(({ length }) => length));
  expect([...got.offsets]).toEqual(starts.slice(0, -1));
  expect(got.indices.join()).toBe(lists.flat().join());
}

async function expectGlow(kiln, positions, options) {
  expectPixels(await createParticles(kiln, { positions }).glow(options).pixels(), drawGlow(positions, options));
}

describeBackends('particles', (kiln) => {
  test.each([0, 1, 257, 33_001])('%d of them step and bounce, the same in both layouts', async (count) => {
    // On a lattice float32 is exact, so no particle grazes a wall in one precision and not in the other.
    const { positions, velocities } = scattered(count, { overhang: 0.1 });
    const snap = (value) => Math.ceil(value * 1024) / 1024 || 1;
    const data = { positions: positions.map(snap), velocities: velocities.map(snap) };
    const motion = { dt: 1 / 16, steps: 9, bounds: { left: 0.125, top: 0.25, bottom: 0.75 } };
    const expected = stepParticles(data, { ...motion, steps: 18 });
    for (const layout of LAYOUTS) {
      const particles = createParticles(kiln, data, { layout });
      particles.step(motion);
      particles.step(motion);
      const got = await particles.read();
      particles.dispose();
      expect(got.positions.join()).toBe(expected.positions.join());
      expect(got.velocities.join()).toBe(expected.velocities.join());
    }
  });

  test('one at NaN stays there, and one off the picture is brought back', async () => {
    const particles = createParticles(kiln, { positions: [NAN, 0.5, INFINITY, -7] });
    particles.step({ dt: 1 });
    expect([...(await particles.read()).positions]).toEqual([NAN, 0.5, 1, 0]);
  });

  test('a run of frames is one pass longer than a picture, and takes no new memory', async () => {
    const particles = createParticles(kiln, { positions: [0, 0.5], velocities: [1, 0] });
    for (let frame = 0; frame < 24; frame++) {
      await kiln.run({ step: particles.step({ dt: 1 / 64 }), picture: particles.glow({ width: 8, height: 8 }) });
      expect(kiln.lastProfile.passes.filter(({ name }) => name === 'particle_step')).toHaveLength(1);
      if (frame > 3) expect(kiln.lastProfile).toMatchObject({ buffersAllocated: 0, bytesUploaded: 0 });
    }
    expect([...(await particles.read()).positions]).toEqual([24 / 64, 0.5]);
  });

  test('a result shows them as they were, until the second step after it', async () => {
    const particles = createParticles(kiln, { positions: [0.25, 0.5], velocities: [0.25, 0] });
    const { counts } = particles.bin({ width: 4, height: 1, tileSize: 1 });
    await particles.step({ dt: 1 });
    expect([...(await counts.read())]).toEqual([0, 1, 0, 0]);
    await particles.step({ dt: 1 });
    await expectKilnError(() => counts.read(), 'disposed', 'stepped twice');
    particles.dispose();
    await expectKilnError(() => particles.read(), 'disposed', 'read');
  });

  test('a step that fails is taken back', async () => {
    const particles = createParticles(kiln, { positions: [0.25, 0.5], velocities: [0.25, 0] });
    await particles.step({ dt: 1 });
    const step = particles.step({ dt: 1 });
    await expectKilnError(() => kiln.run({ step }, { signal: AbortSignal.abort() }), 'aborted');
    await particles.step({ dt: 1 });
    expect([...(await particles.read()).positions]).toEqual([0.75, 0.5]);
  });
});

describeBackends('tile binning', (kiln) => {
  test('gives each tile its count, its offset and its list in order', () =>
    checkProperty(
      fc.record({
        crowd: crowds,
        layout: fc.constantFrom(...LAYOUTS),
        tileSize: fc.integer({ min: 1, max: 40 }),
        ...sizes,
      }),
      ({ crowd, layout, ...options }) => expectBins(kiln, crowd.positions, options, layout),
      10,
    ));

  test('leaves out particles at NaN and off the picture', () =>
    expectBins(kiln, Float32Array.of(...STRAYS, 0, 0, 1 - 2 ** -24, 1 - 2 ** -24), { width: 96, height: 50 }));

  test('holds every particle in one tile', () =>
    expectBins(kiln, new Float32Array(40_000).fill(0.7), { width: 99, height: 99 }));

  test('draws a heat map from the empty tile to the fullest', async () => {
    const positions = [1, 2, 2, 3, 3, 3].flatMap((tile) => [(3 * tile + 0.5) / 11, 0.9]);
    const { heatMap, columns, rows } = createParticles(kiln, { positions }).bin({ width: 11, height: 4, tileSize: 3 });
    const colors = [
      [5, 5, 20],
      [89, 26, 140],
      [230, 77, 51],
      [255, 242, 153],
    ];
    const data = Array.from({ length: 44 }, (_, i) => [...colors[i < 33 ? 0 : Math.floor((i - 33) / 3)], 255]).flat();
    expect([columns, rows]).toEqual([4, 2]);
    expect([...(await heatMap.pixels()).data]).toEqual(data);
  });
});

describeBackends('the glow', (kiln) => {
  const sigma = fc.constantFrom(0.3, 1, 2.5, 9, 200);

  test('matches the sum over all pairs', () =>
    checkProperty(
      fc.record({
        crowd: crowds,
        sigma: fc.oneof(sigma, fc.tuple(sigma, sigma)),
        intensity: fc.constantFrom(0.02, 1, 30),
        ...sizes,
      }),
      ({ crowd, ...options }) => expectGlow(kiln, crowd.positions, options),
      12,
    ));

  test.each(['tiled', 'all-pairs'])('shows particles just off the picture, and none at NaN (%s)', (method) =>
    expectGlow(kiln, Float32Array.from(STRAYS), {
      width: 70,
      height: 41,
      method,
      core: [0, 1, 0],
      background: [0.2, 0, 0],
    }),
  );

  test('is right when every particle is on one spot, whose faint rim then adds up', async () => {
    const [count, options] = [100_000, { width: 64, height: 12, sigma: 3 }];
    const spot = Math.fround(0.253);
    const pixels = await createParticles(kiln, { positions: new Float32Array(2 * count).fill(spot) })
      .glow(options)
      .pixels();
    expectPixels(pixels, drawGlow([spot, spot], { ...options, intensity: count }));
  });

  test('is the same to the byte in both layouts', async () => {
    const [first, second] = LAYOUTS.map((layout) =>
      createParticles(kiln, scattered(5000), { layout }).glow({ width: 150, height: 100, intensity: 0.1 }),
    );
    expect((await first.pixels()).data.join()).toBe((await second.pixels()).data.join());
  });
});

test('binning and the glow work on default limits, without subgroups', async () => {
  const { positions } = scattered(3000);
  await expectBins(await plainEngine(), positions, { width: 64, height: 64, tileSize: 2 });
  await expectGlow(await plainEngine(), positions, { width: 40, height: 30, sigma: 1, intensity: 0.05 });
});

describe('bad particles', async () => {
  const kiln = await engineFor('cpu');
  const one = createParticles(kiln, { positions: [0, 0] });

  test.each([
    [() => createParticles(kiln, { positions: [0, 0, 0] }), /length of positions must be a multiple of 2, got 3/],
    [() => createParticles(kiln, { positions: [0, 0], velocities: [1] }), /length of velocities must be 2.*got 1/],
    [
      () =>
        createParticles(kiln, {
          positions: [
            [0, 0],
            [1, 1],
          ],
        }),
      /positions\[0\] must be a number, got \[0,0\]/,
    ],
    [() => createParticles(kiln, { positions: [] }, { layout: 'rows' }), /layout must be one of aos, soa/],
    [() => one.step({ dt: NAN }), /step: dt.*got NaN/],
    [() => one.step({ dt: 1, bounds: { left: 2 } }), /right must be at least left/],
    [() => one.bin({ width: 8, height: 8, tileSize: 0 }), /bin: tileSize/],
    [() => one.glow({ width: 8, height: 8, sigma: 0 }), /glow: sigma/],
    [() => one.glow({ width: 8, height: 8, halo: [255, 0, 0] }), /halo must be a list of 3 numbers from 0 to 1/],
  ])('case %# is refused', (action, message) => expectKilnError(action, 'invalid-parameter', message));

  test('a picture over the limit is refused', () =>
    expectKilnError(() => one.glow({ width: 60_000, height: 60_000 }), 'too-large', 'glow'));
});
