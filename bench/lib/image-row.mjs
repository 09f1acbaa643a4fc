import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { clamped, fromPixels } from '../../test/reference/image.js';
import { findMismatch } from '../../test/support/compare.js';
import { cut } from '../../test/support/images.js';
import { spareFor } from './frames.mjs';
import { timeKernels } from './timing.mjs';

const REFERENCES = new URL('../../test/reference/operations/', import.meta.url);
const WINDOW = 16;

export async function loadSpecs() {
  const modules = readdirSync(REFERENCES).map((name) => import(new URL(name, REFERENCES)));
  return Object.assign({}, ...(await Promise.all(modules)));
}

/** The float64 reference is too slow for a whole frame, so it is run on both far corners and the middle. */
async function checkWindows(source, result, steps, reach) {
  const specs = await loadSpecs();
  for (const part of [0, 0.5, 1]) {
    const [x, y] = [source.width, source.height].map((size) => Math.floor(part * (size - WINDOW)));
    const [left, top] = [Math.max(0, x - reach), Math.max(0, y - reach)];
    const [right, bottom] = [Math.min(source.width, x + WINDOW + reach), Math.min(source.height, y + WINDOW + reach)];
    let expected = fromPixels(cut(source, left, top, right - left, bottom - top));
    for (const { op, ...parameters } of steps) expected = clamped(specs[op].reference(expected, parameters));
    const rules = specs[steps.at(-1).op].compare?.(steps.at(-1), 'u8');
    const window = cut(expected, x - left, y - top, WINDOW, WINDOW);
    assert.equal(findMismatch(cut(result, x, y, WINDOW, WINDOW), window, rules), undefined);
  }
}

/**
 * A row for steps on the frame, or for a function from the frame to its steps. Where an output depends only on the
 * pixels within `reach` of its place, the result is checked against the tests' references. Any other row gives its own
 * `check(source, result)`.
 */
export function imageRow({ steps, reach = 0, check, ...row }) {
  const stepsFor = typeof steps === 'function' ? steps : () => steps;
  const verify = check ?? ((source, result) => checkWindows(source, result, stepsFor(source), reach));
  return {
    ...row,
    stepsFor,
    verify,
    prepare({ kiln, image, pixels }) {
      const changed = image.apply(stepsFor(pixels));
      return {
        run: () => timeKernels(kiln, changed),
        async check() {
          const result = await changed.pixels({ into: spareFor(changed) });
          await verify(pixels, result);
          return result;
        },
      };
    },
  };
}
