// Prints how much longer the example's vignette takes on the CPU than once it is compiled: the first time in a new
// process, which loads the compiler too, and then after an edit.
import { readFileSync } from 'node:fs';
import { createEngine, pixelFunction } from 'kiln-gpu';
import { wallTime } from './timing.mjs';

const wgsl = readFileSync(new URL('../../examples/vignette.wgsl', import.meta.url), 'utf8');
const kiln = await createEngine({ backend: 'cpu' });
const image = kiln.fromPixels({ width: 4, height: 1, data: new Uint8Array(16).fill(200) });
await image.saturate(2).saturate(0.5).pixels();

async function compileTime(text) {
  let effect;
  const first = await wallTime(() => {
    effect = pixelFunction(text);
    return image.shade(effect).pixels();
  });
  return first - (await wallTime(() => image.shade(effect).pixels()));
}

console.log(JSON.stringify([await compileTime(wgsl), await compileTime(wgsl.replace('0.5', '0.51'))]));
await kiln.dispose();
