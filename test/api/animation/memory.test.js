import { expect, test } from 'vitest';
import { runScript } from '../../support/cli.js';
import { writeGif } from '../../support/gif.js';

const SIDE = 96;

/** The bytes of arrays that are still in use after streaming, with the last frame kept. */
function heldAfter(frameCount) {
  const patch = { width: 48, height: 48, indices: Array(48 * 48).fill(1), minCodeSize: 2 };
  const input = writeGif({ width: SIDE, height: SIDE, frames: Array(frameCount).fill(patch) });
  const script = `
    import { readFileSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    const kiln = await createEngine({ backend: 'cpu' });
    for await (globalThis.kept of (await kiln.openAnimation(readFileSync(0))).frames()) await kept.image.pixels();
    for (let i = 0; i < 3; i++) await setTimeout(10, gc());
    console.log(process.memoryUsage().arrayBuffers);`;
  const { stdout, stderr } = runScript(script, { input, env: { ...process.env, NODE_OPTIONS: '--expose-gc' } });
  expect(stderr).toBe('');
  return Number.parseInt(stdout, 10) - input.length;
}

test('streaming 2,000 frames holds no more pixels than 200, give or take a few canvases', () => {
  expect(heldAfter(2000) - heldAfter(200)).toBeLessThan(8 * 4 * SIDE * SIDE);
});
