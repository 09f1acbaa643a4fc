// Kiln's benchmark. Each part yields entries, which are printed as they come and can be written as JSON.
// docs/performance/method.md has the method.

import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import { describe } from './lib/describe.mjs';
import { FRAME_KINDS, SIZES } from './lib/frames.mjs';
import { writeResults } from './lib/results-file.mjs';
import { Rig } from './lib/rig.mjs';
import calls from './parts/calls.mjs';
import effects from './parts/effects.mjs';
import huge from './parts/huge.mjs';
import kernels from './parts/kernels.mjs';
import overheads from './parts/overheads.mjs';
import peers from './parts/peers.mjs';
import pixels from './parts/pixels.mjs';
import scaling from './parts/scaling.mjs';
import { files, gif } from './parts/scripts.mjs';
import sweeps from './parts/sweeps.mjs';
import vision from './parts/vision.mjs';
import { GPU_PEERS } from './peers/catalogue.mjs';
import { roster, startPeers, stopPeers } from './peers/contest.mjs';

/** The first two leave most cores idle, so the peers compile meanwhile. */
const PARTS = { sweeps, kernels, peers, vision, calls, effects, pixels, overheads, huge, scaling, gif, files };

const USAGE = `npm run bench -- [options]

  --parts A,B       of ${Object.keys(PARTS).join(', ')}; by default all
  --only PATTERN    the rows whose "group: name" matches; without --parts, of the part kernels
  --backend NAME    auto, gpu or cpu
  --sizes A,B       of ${Object.keys(SIZES).join(', ')} and WIDTHxHEIGHT; by default each part's own
  --frames A,B      of ${FRAME_KINDS.join(', ')}; by default each part's own
  --runs N          the most timed runs of a row; by default 9
  --photos FOLDER   for the part files: make its JPEG from these photographs, and not by formula
  --unchecked       do not check the results
  --json FILE       write the results, for bench/report.mjs`;

function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function listOf(flag, text, isKnown) {
  const unknown = text?.split(',').find((item) => !isKnown(item));
  if (unknown !== undefined) refuse(`--${flag} cannot be "${unknown}"`);
  return text?.split(',');
}

function readOptions() {
  const text = { type: 'string' };
  const flags = {
    parts: text,
    only: text,
    backend: text,
    sizes: text,
    frames: text,
    runs: text,
    photos: text,
    json: text,
  };
  const { values } = parseArgs({ options: { ...flags, unchecked: { type: 'boolean' }, help: { type: 'boolean' } } });
  const { only = '', runs = '9' } = values;
  if (!/^[1-9]\d*$/.test(runs)) refuse(`--runs cannot be "${runs}"`);
  return {
    ...values,
    only,
    runs: Number(runs),
    parts: listOf('parts', values.parts, (part) => part in PARTS) ?? (only ? ['kernels'] : Object.keys(PARTS)),
    sizes: listOf('sizes', values.sizes, (size) => size in SIZES || /^[1-9]\d*x[1-9]\d*$/.test(size)),
    frames: listOf('frames', values.frames, (frame) => FRAME_KINDS.includes(frame)),
  };
}

async function runPart(name, options, rig, results) {
  const started = performance.now();
  const part = { seconds: 0, entries: [] };
  results.parts[name] = part;
  function add(entry) {
    part.entries.push(entry);
    part.seconds = Math.round((performance.now() - started) / 1000);
    console.log(describe(entry));
    if (entry.failure) process.exitCode = 1;
    // Each time, so that a run which is cut short leaves what it had.
    if (options.json) writeResults(options.json, results);
  }
  console.log(`\n${name}`);
  try {
    for await (const entry of PARTS[name](options, rig)) add(entry);
  } catch (error) {
    add({ name: `the rest of ${name}`, failure: error.message, brokeOff: true });
  }
  console.log(`  ${part.seconds} s`);
}

async function main(options) {
  const probe = await createEngine({ backend: options.backend });
  await probe.dispose();
  const settled = { ...options, backend: probe.backend };
  const rig = await Rig.open(settled);
  if (rig.device && options.parts.includes('peers')) void startPeers(GPU_PEERS);
  const machine = {
    gpu: rig.device && rig.kiln.description,
    cpu: cpus()[0]?.model.trim(),
    cores: availableParallelism(),
    node: process.version,
  };
  console.log(`${rig.kiln.description}; ${machine.cores} cores of ${machine.cpu}`);

  const results = { date: new Date().toISOString().slice(0, 10), machine, peers: roster, parts: {} };
  for (const name of options.parts) await runPart(name, settled, rig, results);
  for (const { name, missing } of roster) if (missing) console.log(`${name} is missing: ${missing}`);
  await stopPeers();
  await rig.close();
}

const options = readOptions();
if (options.help) console.log(USAGE);
else await main(options);
