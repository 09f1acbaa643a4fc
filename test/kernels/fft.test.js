import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fourierSums, relativeError, sampledError } from '../reference/fourier.js';
import { hardwareEngine, plainDevice, withEngine, withLimits } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { seededRandom } from '../support/images.js';
import { describeEngines } from './array/support.js';

/** Ten roundings of a float32. One twiddle from a GPU's own `sin` may be off by thousands. */
const MOST_ERROR = 10 * 2 ** -24;

function signal(width, height) {
  const random = seededRandom(width + 7 * height);
  return new Float32Array(2 * width * height).map(() => 2 * random() - 1);
}

/** Checks the transform and its inverse at every place. */
async function expectSums(kiln, [width, height]) {
  const values = signal(width, height);
  for (const inverse of [false, true]) {
    const got = await kiln.array(values).fft({ width, inverse }).read();
    // An engine that may choose would hide a shader that does not compile.
    expect([got.length, kiln.lastProfile.backend]).toEqual([values.length, kiln.backend]);
    expect(relativeError(got, fourierSums(values, { width, inverse }))).toBeLessThan(MOST_ERROR);
  }
}

/** A sum for every place would take too long, so it checks some, and that the inverse brings all of the signal back. */
async function expectSamples(kiln, [width, height]) {
  const values = signal(width, height);
  const spectrum = kiln.array(values).fft({ width });
  const got = await kiln.run({ spectrum, back: spectrum.fft({ width, inverse: true }) });
  expect(sampledError(got.spectrum, values, { width }, 24)).toBeLessThan(MOST_ERROR);
  expect(relativeError(got.back, values)).toBeLessThan(2 * MOST_ERROR);
}

// The shaders use no subgroups.
const KINDS = ['cpu', 'plain'];

describeEngines(
  'fft',
  (kiln, kind) => {
    test('gives known spectra', async () => {
      const ramp = kiln.array(Float32Array.of(1, 0, 2, 0, 3, 0, 4, 0));
      const read = async (array) => Array.from(await array.read(), (value) => value + 0);
      expect(await read(ramp.fft())).toEqual([10, 0, -2, 2, -2, 0, -2, -2]);
      expect(await read(ramp.fft({ inverse: true }))).toEqual([2.5, 0, -0.5, -0.5, -0.5, 0, -0.5, 0.5]);
      expect(await read(ramp.fft({ width: 2 }))).toEqual([10, 0, -2, 0, -4, 0, 0, 0]);
    });

    test('leaves one number as it is, and no numbers too', async () => {
      expect([...(await kiln.array(Float32Array.of(3, -4)).fft({ inverse: true }).read())]).toEqual([3, -4]);
      const none = kiln.array(new Float32Array());
      for (const options of [{}, { width: 11 }]) expect(await none.fft(options).read()).toEqual(new Float32Array());
    });

    test.for([
      ['every radix', 1680, 1],
      ['the longest line', 2048, 1],
      ['the most stages', 1458, 1],
      ['a row of two sweeps', 2401, 1],
      ['one column', 1, 250],
      ['short rows', 3, 1000],
      ['columns of two sweeps', 6, 540],
      ['a prime', 97, 1],
      ['primes both ways, whose chirps just fit', 17, 257],
    ])('matches the sums for %s', ([, ...size]) => expectSums(kiln, size));

    test('matches the sums at any size', () => {
      const side = fc.integer({ min: 1, max: 64 });
      return checkProperty(fc.tuple(side, side), (size) => expectSums(kiln, size), kind === 'cpu' ? 60 : 3);
    });

    // The prime's squares pass 32 bits. On the CPU, the others are cut into tasks in each of the ways that there are.
    const longSizes = {
      plain: [[70_001, 1]],
      cpu: [
        [3 ** 4 * 2 ** 12, 1],
        [200_003, 1],
        [70_001, 3],
        [3, 70_001],
        [600, 500],
        [263, 1031],
        [150_000, 2],
      ],
    };
    test.for(longSizes[kind])('stays accurate at %i × %i', (size) => expectSamples(kiln, size));

    test('passes on a mistake in the lengths of earlier steps', async () => {
      const pair = kiln.array(Float32Array.of(1, 0));
      const wrong = pair
        .compact(pair)
        .sortBy(pair)
        .gather(kiln.array(new Uint32Array(4)));
      await expectKilnError(() => wrong.fft().read(), 'invalid-parameter', /1, got 2/);
    });
  },
  KINDS,
);

test('fft matches the sums with the shaders that a card gets', async () =>
  expectSums(await hardwareEngine(), [210, 11]));

test('fft covers more workgroups than one dimension has, and says when its padding outgrows a binding', async () => {
  const limits = { maxComputeWorkgroupsPerDimension: 3, maxStorageBufferBindingSize: 2 ** 18 };
  const device = withLimits(await plainDevice(), limits);
  await withEngine({ backend: 'gpu', device }, async (kiln) => {
    await expectSamples(kiln, [2401, 6]);
    await expectKilnError(() => kiln.array(signal(20_011, 1)).fft().read(), 'too-large', '256 KiB');
  });
  device.destroy();
});
