// A pixel function on the CPU, beside the built-in step that does the like, and beside a JavaScript twin.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createEngine, pixelFunction } from 'kiln-gpu';
import { makeFrame, sidesOf } from '../lib/frames.mjs';
import { runScript } from '../lib/run-script.mjs';
import { judge } from '../lib/targets.mjs';
import { measure, summarize, wallTime } from '../lib/timing.mjs';

const WGSL = readFileSync(new URL('../../examples/vignette.wgsl', import.meta.url), 'utf8');
const PROCESSES = 7;

function twin({ color: [red, green, blue, alpha], position: [x, y], imageSize: [width, height], parameters }) {
  const gain = 1 - parameters.strength * (((x + 0.5) / width - 0.5) ** 2 + ((y + 0.5) / height - 0.5) ** 2);
  return [red * gain, green * gain, blue * gain, alpha];
}

export default async function* effects({ sizes: [size] = ['4k'], runs }) {
  const kiln = await createEngine({ backend: 'cpu' });
  const pixels = makeFrame('photo', ...sidesOf(size));
  const photo = kiln.fromPixels(pixels);
  const into = pixels.data.slice();
  const time = (image) => measure(() => wallTime(() => image.pixels({ into })), runs);
  const builtIn = { name: 'the built-in one', ...(await time(photo.vignette())) };
  const inJavaScript = {
    name: 'its JavaScript twin',
    ...(await time(photo.shade(pixelFunction(WGSL, { cpu: twin })))),
  };
  const wanted = into.slice();
  const timing = await time(photo.shade(pixelFunction(WGSL)));
  assert.ok(into.every((level, i) => Math.abs(level - wanted[i]) <= 1));
  await kiln.dispose();
  const entry = { name: 'a vignette in WGSL', backend: 'cpu', size, ...timing };
  yield { ...entry, peers: [builtIn], must: judge(timing.ms, 1.5, builtIn.name, builtIn.ms) };
  yield { ...entry, peers: [inJavaScript], must: judge(timing.ms, 1 / 10, inJavaScript.name, inJavaScript.ms) };

  const times = [];
  for (let i = 0; i < PROCESSES; i++) times.push(JSON.parse(await runScript('lib/first-effect.mjs', [])));
  for (const [i, name] of ['loading the compiler and compiling it', 'compiling it after an edit'].entries()) {
    const compiling = summarize(times.map((it) => it[i]));
    yield { name, backend: 'cpu', ...compiling, must: judge(compiling.ms, 20, 'ms', 1) };
  }
}
