// Times each row of bench/rows beside a plain copy of the same frame, and checks the output that it timed.
//
// A row is { name, target?, backends?, once?, prepare }. `prepare({ kiln, device, image, pixels })` gives
// { run, check, dispose? }, where `run` resolves to one time in milliseconds and `check` throws on a wrong result.
// `target` is { copies } or { ms }, for an H100 at 8K. A row with `once` makes its own data, and runs on one frame only.

import { readdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import { deviceCopy, openDevice } from './lib/device.mjs';
import { FRAME_KINDS, makeFrame, SIZES } from './lib/frames.mjs';
import { startHeater } from './lib/heater.mjs';
import { measure, wallTime } from './lib/timing.mjs';

const USAGE = `npm run bench -- [--backend auto|gpu|cpu] [--only PATTERN] [--runs N] [--json FILE] [--unchecked]
  [--sizes ${Object.keys(SIZES).join(',')},WIDTHxHEIGHT] [--frames ${FRAME_KINDS.join(',')}]`;

const { values: options } = parseArgs({
  options: {
    backend: { type: 'string', default: 'auto' },
    only: { type: 'string', default: '' },
    sizes: { type: 'string' },
    frames: { type: 'string', default: 'noise' },
    runs: { type: 'string', default: '15' },
    unchecked: { type: 'boolean' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});

/** The pattern is matched against `file: name`. */
async function loadRows(backend) {
  const rows = [];
  for (const file of readdirSync(new URL('rows', import.meta.url))) {
    const { default: found } = await import(`./rows/${file}`);
    rows.push(...found.filter(({ name }) => new RegExp(options.only).test(`${file}: ${name}`)));
  }
  return rows.filter(({ backends }) => backends?.includes(backend) ?? true);
}

async function timeCopy({ device, heater, pixels: { data } }) {
  const spare = device ? undefined : data.slice();
  const copy = device ? deviceCopy(device, data.length) : { run: () => wallTime(() => spare.set(data)) };
  const timing = await measure(() => copy.run(), Number(options.runs), heater);
  copy.dispose?.();
  return timing;
}

async function timeRow(row, context) {
  let trial;
  let timing;
  try {
    trial = await row.prepare(context);
    timing = await measure(trial.run, Number(options.runs), context.heater);
    if (!options.unchecked) await trial.check();
    return timing;
  } catch (error) {
    process.exitCode = 1;
    return { ...timing, failure: error.message };
  } finally {
    await trial?.dispose?.();
  }
}

function describe({ name, ms = Number.NaN, spread = 0, copies, target, failure }) {
  const time = `${ms.toFixed(3).padStart(9)} ms ±${spread.toFixed(3)} ${copies.toFixed(2).padStart(7)} × copy`;
  const goal = target ? `  (target ${target.ms ? `${target.ms} ms` : `${target.copies} × copy`})` : '';
  return `  ${name.padEnd(34)}${time}${goal}${failure ? `  WRONG: ${failure}` : ''}`;
}

async function main() {
  const probe = await createEngine({ backend: options.backend });
  await probe.dispose();
  const device = probe.backend === 'gpu' ? await openDevice() : undefined;
  const heater = await startHeater(device);
  const kiln = await createEngine({ backend: probe.backend, device, profile: true, memoryBudget: 2 ** 33 });
  let rows = await loadRows(kiln.backend);
  const results = [];
  for (const size of (options.sizes ?? (device ? '8k' : '4k')).split(',')) {
    for (const frame of options.frames.split(',')) {
      const pixels = makeFrame(frame, ...(SIZES[size] ?? size.split('x').map(Number)));
      const context = { kiln, device, heater, pixels, image: kiln.fromPixels(pixels, { copy: false }) };
      const copy = await timeCopy(context);
      console.log(
        `${kiln.description}, ${pixels.width}×${pixels.height} ${frame}: a copy takes ${copy.ms.toFixed(3)} ms`,
      );
      for (const row of rows) {
        const timing = await timeRow(row, context);
        const target = device ? row.target : undefined;
        results.push({ name: row.name, size, frame, ...timing, copies: timing.ms / copy.ms, target });
        console.log(describe(results.at(-1)));
      }
      rows = rows.filter(({ once }) => !once);
    }
  }
  if (options.json) writeFileSync(options.json, JSON.stringify({ device: kiln.description, results }, null, 1));
  await kiln.dispose();
  device?.destroy();
}

if (options.help) console.log(USAGE);
else await main();
