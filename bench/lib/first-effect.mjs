// Prints how much longer the first result of the example's vignette takes than the second, on the CPU in a new process.
// That is the time to load the compiler, compile, and start the result.
import { readFileSync } from 'node:fs';
import { createEngine, pixelFunction } from 'kiln-gpu';
import { wallTime } from './timing.mjs';

const wgsl = readFileSync(new URL('../../examples/vignette.wgsl', import.meta.url), 'utf8');
const kiln = await createEngine({ backend: 'cpu' });
const image = kiln.fromPixels({ width: 4, height: 1, data: new Uint8Array(16).fill(200) });
await image.saturate(2).saturate(0.5).pixels();
const run = () => image.shade(pixelFunction(wgsl)).pixels();
console.log((await wallTime(run)) - (await wallTime(run)));
await kiln.dispose();
