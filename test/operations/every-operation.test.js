// Each operation has an export of its name in test/reference/operations, with:
//   cases       the parameters to try. All run on u8, and the first two on u16 and f32 too. A case may be a function of
//               ({ kiln, width, height, format }) that gives { parameters, forReference }, to name another image.
//   reference   (image, parameters) => image, in float64
//   compare     optional: (parameters, format) => options for `findMismatch`

import { expect, test } from 'vitest';
import { listOperations } from '../../src/node/index.ts';
import { fromPixels } from '../reference/image.js';
import { findMismatch } from '../support/compare.js';
import { describeBackends } from '../support/engines.js';
import { AWKWARD_SIZES, FORMATS, noise } from '../support/images.js';

const specs = Object.assign({}, ...Object.values(import.meta.glob('../reference/operations/*.js', { eager: true })));

function* trialsOf(cases, format) {
  for (const [i, testCase] of (format === 'u8' ? cases : cases.slice(0, 2)).entries()) {
    // Opaque images have shaders of their own. They are tried less widely, since each takes time to compile.
    for (const translucent of i === 0 || format === 'u8' ? [true, false] : [true]) {
      for (const [width, height] of AWKWARD_SIZES) yield { testCase, i, translucent, width, height };
    }
  }
}

describeBackends('against its float64 reference', (kiln) => {
  for (const { name } of listOperations()) {
    test.each(FORMATS)(`${name} on %s`, async (format) => {
      const spec = specs[name];
      expect(spec?.cases.length, `a reference for ${name}, with cases`).toBeGreaterThan(0);
      for (const { testCase, i, translucent, width, height } of trialsOf(spec.cases, format)) {
        const made =
          typeof testCase === 'function' ? await testCase({ kiln, width, height, format }) : { parameters: testCase };
        const { parameters, forReference = parameters } = made;
        const source = noise(width, height, { format, translucent, seed: width + i });
        const pixels = await kiln.fromPixels(source)[name](parameters).pixels();
        const expected = spec.reference(fromPixels(source), forReference);
        const trial = `case ${i + 1}, ${translucent ? 'translucent' : 'opaque'}`;
        expect(findMismatch(pixels, expected, spec.compare?.(forReference, format)), trial).toBeUndefined();
      }
    });
  }
});
