import assert from 'node:assert/strict';
import { fromPixels } from '../../test/reference/image.js';
import { clarity, dehaze, grain, tone, underMask } from '../../test/reference/operations/develop.js';
import { findMismatch } from '../../test/support/compare.js';
import { cut } from '../../test/support/images.js';
import { imageRow } from '../lib/image-row.mjs';

const SPECS = { tone, clarity, dehaze, grain, underMask };
const SMALL = { width: 320, height: 180 };

/** These steps look at the whole frame, on which their references are too slow. So they are checked on a part of it. */
function developRow(name, step) {
  const { op, ...parameters } = step;
  return {
    name,
    prepare: (stage) => ({
      run: imageRow({ steps: [step] }).prepare(stage).run,
      async check() {
        const [width, height] = ['width', 'height'].map((side) => Math.min(SMALL[side], stage.pixels[side]));
        const part = cut(stage.pixels, 0, 0, width, height);
        const result = await stage.kiln.fromPixels(part).apply([step]).pixels();
        const expected = SPECS[op].reference(fromPixels(part), parameters);
        assert.equal(findMismatch(result, expected, SPECS[op].compare?.(step, 'u8')), undefined);
      },
    }),
  };
}

export default [
  developRow('tone', { op: 'tone', highlights: -0.5, shadows: 0.4, whites: 0.1, blacks: -0.2 }),
  developRow('clarity', { op: 'clarity', amount: 0.5 }),
  developRow('dehaze', { op: 'dehaze', amount: 0.5 }),
  imageRow({ name: 'colorMixer', steps: [{ op: 'colorMixer', orange: [0.2, -0.2, 0.1], blue: [0, 0.3, -0.3] }] }),
  developRow('grain', { op: 'grain', amount: 0.3 }),
  developRow('exposure under a gradient and a range of luma', {
    op: 'underMask',
    linear: [0.5, 0, 0.5, 0.5],
    luma: [0.4, 1],
    steps: [{ op: 'exposure', stops: -0.7 }],
  }),
];
