// Prints the milliseconds that one kind of work takes the first time, on an engine that has compiled nothing.
//
//   node cold-process.mjs NAME

import { createEngine } from 'kiln-gpu';
import { TextureCanvas } from '../../test/support/texture-canvas.js';
import { makeFrame } from './frames.mjs';
import { wallTime } from './timing.mjs';

const kiln = await createEngine({ backend: 'gpu' });
const image = kiln.fromPixels(makeFrame('photo', 1920, 1080));

async function longestFrameOfDrag() {
  const chain = kiln.live(image, [{ op: 'gaussianBlur', sigma: 0.5 }]);
  const canvas = new TextureCanvas(960, 540);
  const draw = () => wallTime(() => chain.draw(canvas, { size: 'keep' }));
  await draw();
  let longest = 0;
  for (let sigma = 1; sigma <= 50; sigma += 0.5) {
    chain.steps[0].set({ sigma });
    longest = Math.max(longest, await draw());
  }
  return longest;
}

const WORK = {
  chain: () => wallTime(() => image.saturate(1.4).gaussianBlur(3).equalize().pixels()),
  gaussian: () => wallTime(() => image.gaussianBlur(5).pixels()),
  median: () => wallTime(() => image.median(4).pixels()),
  drag: longestFrameOfDrag,
};

console.log(await WORK[process.argv[2]]());
await kiln.dispose();
