import { expect, test } from 'vitest';
import { pixelFunction } from '../../src/node/index.ts';
import { describeBackends } from '../support/engines.js';
import { compareWith, randomProgram, SLACK } from './random-programs.js';

const COUNT = Number(process.env.KILN_PROGRAMS ?? 200);
const GROUP = 50;
const FIRST_SEEDS = Array.from({ length: Math.ceil(COUNT / GROUP) }, (_, i) => i * GROUP);

describeBackends('random pixel functions', (kiln, backend) => {
  test.each(FIRST_SEEDS)('agree with a float64 evaluation of the same tree, from seed %i', async (first) => {
    for (let seed = first; seed < first + GROUP; seed++) {
      const program = randomProgram(seed);
      const effect = pixelFunction(program.wgsl, { name: `seed ${seed}` });
      const pixels = await kiln.fromPixels(program.pixels).shade(effect, program.parameters).pixels();
      const { decided, mismatch } = compareWith(program, pixels, SLACK[backend]);
      expect(mismatch, `seed ${seed}:\n${program.wgsl}\n`).toBeUndefined();
      expect(decided).toBeGreaterThan(0.5);
    }
  });
});
