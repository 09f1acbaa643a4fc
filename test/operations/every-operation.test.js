// Each operation has an export of its name in test/reference/operations, with:
//   cases       the parameters to try. All run on u8, and the first two on u16 and f32 too. A case may be a function of
//               ({ kiln, width, height, format }) that gives { parameters, forReference }, to name another image.
//   reference   (image, parameters) => image, in float64
//   compare     optional: (parameters, format) => options for `findMismatch`

import { describe, expect, test } from 'vitest';
import { dispatchesOf, recordPlan } from '../../src/gpu/commands/recording.ts';
import { traitsOf } from '../../src/gpu/device/adapter.ts';
import { fuseRun } from '../../src/kernel-kit/fusion/fuse.ts';
import { planRequest } from '../../src/plan/planner.ts';
import { describeBackends, hardwareEngine } from '../support/engines.js';
import { mismatchOf, NAMES, parametersOf, specs } from '../support/first-cases.js';
import { AWKWARD_SIZES, FORMATS, noise, noiseOfChannels } from '../support/images.js';

function casesOn(name, format) {
  expect(specs[name]?.cases.length, `a reference for ${name}, with cases`).toBeGreaterThan(0);
  return format === 'u8' ? specs[name].cases : specs[name].cases.slice(0, 2);
}

describeBackends('against its float64 reference', (kiln, backend) => {
  for (const name of NAMES) {
    test.each(FORMATS)(`${name} on %s`, async (format) => {
      for (const [i, testCase] of casesOn(name, format).entries()) {
        // Opaque images have shaders of their own. They are tried less widely, since each takes time to compile.
        for (const translucent of i === 0 || format === 'u8' ? [true, false] : [true]) {
          for (const [width, height] of AWKWARD_SIZES) {
            const source = noise(width, height, { format, translucent, seed: width + i });
            const trial = `case ${i + 1}, ${translucent ? 'translucent' : 'opaque'}`;
            expect(await mismatchOf(kiln, name, testCase, source), trial).toBeUndefined();
          }
        }
      }
    });

    test.each(FORMATS)(`${name} on grey and RGB %s`, async (format) => {
      for (const [i, testCase] of casesOn(name, format).entries()) {
        // RGB is only ever loaded by the kit, and a software driver is slow to compile each variant.
        for (const channels of i === 0 && (format === 'u8' || backend === 'cpu') ? [1, 3] : [1]) {
          for (const [width, height] of AWKWARD_SIZES) {
            const source = noiseOfChannels(channels, width, height, { format, seed: width + i });
            const trial = `case ${i + 1}, ${channels} channels`;
            expect(await mismatchOf(kiln, name, testCase, source), trial).toBeUndefined();
          }
        }
      }
    });
  }
});

function shadersOf({ node, session }) {
  const plan = planRequest([{ node }], { isHeld: () => false, fuse: fuseRun });
  return dispatchesOf(recordPlan(plan, { traits: traitsOf(session.backend.device), mostWork: Infinity }).passes).map(
    ({ shader }) => shader,
  );
}

// A software driver is given loops where a card is given them written out, and other tunings.
describe('in the form that a card runs', async () => {
  const kiln = await hardwareEngine();
  test.each(NAMES)('%s', async (name) => {
    for (const source of [noise(263, 37, { translucent: true }), noiseOfChannels(1, 263, 37)]) {
      expect(await mismatchOf(kiln, name, specs[name].cases[0], source)).toBeUndefined();
    }
  });

  // Running them all would take a software driver too long, and a loop's constants can make errors that variables do not.
  test.each(NAMES)('every case of %s is valid WGSL', async (name) => {
    const shaders = new Map();
    for (const format of FORMATS) {
      for (const source of [noise(263, 37, { format, translucent: true }), noiseOfChannels(1, 263, 37, { format })]) {
        for (const testCase of specs[name].cases) {
          const { parameters } = await parametersOf(kiln, testCase, source, format);
          for (const shader of shadersOf(kiln.fromPixels(source)[name](parameters))) shaders.set(shader.key, shader);
        }
      }
    }
    for (const shader of shaders.values()) {
      const module = kiln.device.createShaderModule({ code: shader.linked().code(true) });
      expect((await module.getCompilationInfo()).messages.map(({ message }) => message)).toEqual([]);
    }
  });
});
