// Every operation, in a live chain and in a render pass.

import { expect, test } from 'vitest';
import { drawn } from '../../reference/draw.js';
import { fromPixels } from '../../reference/image.js';
import { findMismatch } from '../../support/compare.js';
import { engineFor } from '../../support/engines.js';
import { firstCaseOf, NAMES, SOURCE, specs } from '../../support/first-cases.js';
import { TextureCanvas } from '../../support/texture-canvas.js';

test.each(NAMES)('a change after %s runs one pass, and gives what the written chain does', async (op) => {
  const kiln = await engineFor('cpu');
  const steps = [
    { op: 'saturate', amount: 0.6 },
    { op, ...(await firstCaseOf(kiln, op)).parameters },
    { op: 'saturate', amount: 1.1 },
  ];
  const live = kiln.live(kiln.fromPixels(SOURCE), steps);
  await live.image.pixels();
  live.steps[2].set({ amount: 1.5 });
  const pixels = await live.image.pixels();
  expect(kiln.lastProfile.passes.flatMap(({ name }) => name.split(' → '))).toHaveLength(1);
  expect(pixels).toEqual(await kiln.fromPixels(SOURCE).apply(steps.slice(0, 2)).saturate(1.5).pixels());
});

test('each pointwise step matches its reference in a fragment shader', async () => {
  const kiln = await engineFor('gpu');
  let count = 0;
  for (const op of NAMES) {
    const { parameters, forReference = parameters } = await firstCaseOf(kiln, op);
    const image = kiln.fromPixels(SOURCE)[op](parameters);
    if (image.node.kind !== 'pointwise') continue;
    const size = [image.width, image.height];
    const canvas = new TextureCanvas(...size);
    await image.draw(canvas);
    const expected = drawn(specs[op].reference(fromPixels(SOURCE), forReference), size, [0, 0, ...size]);
    expect(findMismatch(await canvas.read(), expected), op).toBeUndefined();
    count++;
  }
  expect(count).toBeGreaterThan(10);
});
