// What a caller waits for, from the call to the pixels, beside what bare WebGPU takes in the same run.

import assert from 'node:assert/strict';
import { createEngine } from 'kiln-gpu';
import { ADD_ONE_WGSL, bareDispatches, bareTrip } from '../lib/bare-dawn.mjs';
import { makeFrame, sidesOf } from '../lib/frames.mjs';
import { checkPlanes } from '../lib/planes.mjs';
import { chosen } from '../lib/rows.mjs';
import { runScript } from '../lib/run-script.mjs';
import { judge } from '../lib/targets.mjs';
import { measure, summarize, wallTime } from '../lib/timing.mjs';
import { FIVE_STEPS } from '../rows/color.mjs';

const RUNS = 21;
/** Enough for the JavaScript engine to optimise a short request. */
const SMALL_WARM_UPS = 500;
const chainOf = (image) => image.saturate(1.4).gaussianBlur(3).equalize();

/** The two take turns, so that a noisy moment falls on both. */
async function timeBeside(floor, run, warmUps = 5) {
  const [ours, theirs] = [[], []];
  for (let i = -warmUps; i < RUNS; i++) {
    const times = [await wallTime(run), await wallTime(floor.run)];
    if (i < 0) continue;
    ours.push(times[0]);
    theirs.push(times[1]);
  }
  return { ...summarize(ours), peers: [{ name: 'bare WebGPU', ...summarize(theirs) }] };
}

function judged(entry, must, aim) {
  const [{ name, ms }] = entry.peers;
  return { ...entry, must: judge(entry.ms, must, name, ms), aim: judge(entry.ms, aim, name, ms) };
}

async function* trips(kiln, cpu) {
  for (const [size, options, must, aim] of [
    ['4k', undefined, 2, 1.5],
    ['4k', { copy: false }, 1.15, 1],
    ['256x256', { copy: false }, 4, 2],
  ]) {
    const pixels = makeFrame('photo', ...sidesOf(size));
    const into = options && pixels.data.slice();
    const floor = bareTrip(kiln.device, pixels.data);
    let result;
    async function run() {
      result = await chainOf(kiln.fromPixels(pixels, options)).pixels({ into });
    }
    const timing = await timeBeside(floor, run, size === '4k' ? undefined : SMALL_WARM_UPS);
    floor.dispose();
    const { data } = await chainOf(cpu.fromPixels(pixels)).pixels();
    const meanGap = data.reduce((total, level, i) => total + Math.abs(level - result.data[i]), 0) / data.length;
    assert.ok(meanGap < 0.1, `the backends differ by ${meanGap} levels`);
    const name = options ? 'the chain, with copy: false and into' : 'the chain, with no options';
    yield judged({ name, backend: 'gpu', size, ...timing }, must, aim);
  }
}

async function* video(kiln, cpu, { sizes: [size] = ['4k'] }) {
  const source = await cpu.fromPixels(makeFrame('photo', ...sidesOf(size))).planes();
  const into = source.data.slice();
  const [floor, mapped] = [true, false].map((copies) => bareTrip(kiln.device, source.data, { copies }));
  let result;
  async function run() {
    result = await kiln.fromPlanes(source, { copy: false }).apply(FIVE_STEPS).planes({ into });
  }
  const timing = await timeBeside(floor, run);
  const inPlace = await measure(() => wallTime(mapped.run), RUNS);
  for (const trip of [floor, mapped]) trip.dispose();
  await checkPlanes(source, result, FIVE_STEPS);
  const entry = judged(
    { name: 'five colour steps, from YUV 4:2:0 to YUV 4:2:0', backend: 'gpu', size, ...timing },
    1.25,
  );
  yield { ...entry, aim: judge(entry.ms, 3, 'bare WebGPU with no host copies', inPlace.ms) };
}

async function* dispatches(kiln) {
  const [count, length] = [1000, 2 ** 18];
  const addOne = await kiln.kernel(ADD_ONE_WGSL);
  const zeros = kiln.array(new Float32Array(length));
  const floor = bareDispatches(kiln.device, count, length);
  let kept;
  function run() {
    let xs = zeros;
    for (let i = 0; i < count; i++) ({ xs } = addOne.dispatch({ threads: length }, { xs }));
    kept?.dispose();
    kept = xs.keep();
    return kept.ready();
  }
  const timing = await timeBeside(floor, run);
  floor.dispose();
  assert.ok((await kept.read()).every((value) => value === count));
  kept.dispose();
  yield judged({ name: '1,000 chained dispatches', backend: 'gpu', ...timing }, 2.5, 1.3);
}

async function* cold() {
  // NVIDIA's and Mesa's switches for their caches of shaders.
  const env = { __GL_SHADER_DISK_CACHE: '0', MESA_SHADER_CACHE_DISABLE: 'true' };
  for (const [work, name, must, aim] of [
    ['chain', 'first result: the chain', 450, 150],
    ['gaussian', 'first result: gaussian σ 5', 450, 150],
    ['median', 'first result: median 9×9', 450, 150],
    ['drag', 'longest live frame, as σ goes from 0.5 to 50', 50, 16],
  ]) {
    const ms = Number(await runScript('lib/cold-process.mjs', [work], env));
    yield { name, backend: 'gpu', size: '1080p', ms, must: judge(ms, must, 'ms', 1), aim: judge(ms, aim, 'ms', 1) };
  }
}

async function* sprites(kiln) {
  const [canvas, sprite] = [makeFrame('photo', 2000, 2000), makeFrame('translucent', 16, 16)];
  function timeSprites(count) {
    async function run() {
      const image = kiln.fromPixels(sprite);
      let result = kiln.fromPixels(canvas);
      for (let i = 0; i < count; i++) result = result.composite({ image, x: (i * 617) % 1984, y: (i * 331) % 1984 });
      await result.pixels();
    }
    return measure(() => wallTime(run), RUNS);
  }
  const [few, many] = [await timeSprites(2), await timeSprites(200)];
  const entry = { name: '200 sprites of 16×16', backend: kiln.backend, size: '2000x2000', ...many };
  yield { ...entry, peers: [{ name: '2 sprites', ...few }], must: judge(many.ms, 4, '2 sprites', few.ms) };
}

export default async function* calls(options, rig) {
  const cpu = await createEngine({ backend: 'cpu' });
  const gpu = rig.device && (await createEngine({ device: rig.device }));
  for (const part of gpu ? chosen([trips, video, dispatches, cold, sprites], options) : [])
    yield* part(gpu, cpu, options);
  for (const part of chosen([sprites], options)) yield* part(cpu);
  await gpu?.dispose();
  await cpu.dispose();
}
