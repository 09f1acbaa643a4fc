import { expect, test } from 'vitest';
import { fromPixels } from '../../reference/image.js';
import { convolve } from '../../reference/operations/blur.js';
import { BACKENDS, withEngine } from '../../support/engines.js';
import { expectPixels } from '../../support/expectations.js';
import { flat, noise, seededRandom } from '../../support/images.js';

const kernelOf = (width, height, weight) => Array.from({ length: height }, () => Array.from({ length: width }, weight));

test.each(BACKENDS)('convolve takes large kernels, and their sums do not drift (%s)', (backend) =>
  withEngine({ backend, maxRadius: 500 }, async (kiln) => {
    const source = noise(13, 5, { format: 'u16', translucent: true });
    const parameters = { kernel: kernelOf(131, 19, seededRandom(1)), offset: 0.1, border: 'mirror' };
    expectPixels(
      await kiln.fromPixels(source).convolve(parameters).pixels(),
      convolve.reference(fromPixels(source), parameters),
    );

    for (const [side, format] of [
      [127, 'u16'],
      [1001, 'u8'],
    ]) {
      const plain = flat(2, 1, [250, 131, 77, 255], format);
      expect(
        await kiln
          .fromPixels(plain)
          .convolve(kernelOf(side, side, () => 1))
          .pixels(),
      ).toEqual(plain);
    }
  }),
);
