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

/** The bytes of arrays that are in use as the last frame is made for a GIF. The file is too small to count. */
function heldWhileSaving(frameCount) {
  const script = `
    const kiln = await createEngine({ backend: 'cpu' });
    let held;
    async function* frames() {
      for (let t = 0; t < ${frameCount}; t++) {
        const data = new Uint32Array(${SIDE * SIDE}).map((_, i) => 0xff000000 + (i >> 6 === t % 99 ? 0 : 97 * i));
        yield kiln.fromPixels({ width: ${SIDE}, height: ${SIDE}, data: new Uint8Array(data.buffer) });
      }
      for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
      held = process.memoryUsage().arrayBuffers;
    }
    await kiln.fromFrames(frames()).encode('gif');
    console.log(held);`;
  const { stdout, stderr } = runScript(script, { env: { ...process.env, NODE_OPTIONS: '--expose-gc' } });
  expect(stderr).toBe('');
  return Number.parseInt(stdout, 10);
}

test('saving 2,000 frames as a GIF holds no more than 200, give or take a few canvases', () => {
  expect(heldWhileSaving(2000) - heldWhileSaving(200)).toBeLessThan(8 * 4 * SIDE * SIDE);
});
