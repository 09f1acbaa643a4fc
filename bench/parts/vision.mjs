// Vision on grey frames: on the GPU beside NPP, and on one thread of the CPU beside OpenCV.js. Each file in the folder
// `vision` exports a list of rows. A row is { name, frames, prepare, byClock?, goals?, npp?, native?, openCv? }:
//
//   frames     the names, in vision-frames.mjs, of those that it runs on; the goals are for the first
//   prepare    takes { kiln, image, pixels }, and gives { run, check } as a row of rows.mjs does
//   goals      on the GPU: { must, aim }, each a multiple of its peer's time
//   npp        { task, gap(theirs, result, step), most?, differs? }; `theirs` is every step-th word of its result
//   native     the same for OpenCV on all the host's cores, which is the peer where NPP has no such call
//   openCv     { start(cv, mat), gap(theirs, result), most?, differs? }; `start` gives { run, read }
//
// A `gap` is the share of a peer's result that disagrees with Kiln's checked one, and may be at most `most`, or else 0.

import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createEngine } from 'kiln-gpu';
import { sidesOf } from '../lib/frames.mjs';
import { chosen } from '../lib/rows.mjs';
import { judge } from '../lib/targets.mjs';
import { measure, measureRepeats, summarize, wallTime } from '../lib/timing.mjs';
import { visionFrame } from '../lib/vision-frames.mjs';
import { GPU_PEERS } from '../peers/catalogue.mjs';
import { roster, startPeers } from '../peers/contest.mjs';
import { startPython } from '../peers/driver.mjs';

const NATIVE_OPEN_CV = { name: 'OpenCV', start: () => startPython('opencv_vision.py') };
const OPEN_CV = '@techstark/opencv-js';
/** Of the CPU's times over OpenCV.js's: the most for any row, and the goals for their geometric mean. */
const CPU_GOALS = { row: 1, must: 0.6, aim: 0.3 };
const CPU_WARM_UPS = 8;
const SAMPLES = 200_000;

async function loadRows() {
  const files = readdirSync(new URL('../vision', import.meta.url));
  const modules = await Promise.all(files.map((file) => import(`../vision/${file}`)));
  return modules.flatMap((it) => it.default).map((row) => ({ ...row, group: 'vision' }));
}

function stageOf(kiln, size, frame) {
  const pixels = visionFrame(frame, ...sidesOf(size));
  return { kiln, size, frame, pixels, image: kiln.fromPixels(pixels, { copy: false }) };
}

function outcomeOf(name, timing, gap, { most = 0, differs }) {
  const failure = gap > most ? `${(100 * gap).toFixed(2)}% of its result is off` : undefined;
  return { name, ...timing, gap, differs, failure };
}

async function runPeer({ name, driver }, offer, { width, height, data }, result, measureWith) {
  if (!driver) return { name, missing: true };
  const input = { width: Math.ceil(data.length / 4), height: 1, inputs: [new Uint8Array(data.length + 3)] };
  input.inputs[0].set(data);
  const [task, ...parameters] = offer.task;
  const trial = await driver.prepare(input, [task, width, height, ...parameters], 'default');
  const timing = await measureWith(trial.time);
  const words = Math.floor((result?.byteLength ?? 0) / 4);
  const step = Math.floor(words / SAMPLES) | 1;
  const gap = result && offer.gap(await trial.sample(Math.floor(words / step), step), result, step);
  return outcomeOf(name, timing, gap, offer);
}

async function* onGpu(rows, { sizes: [size] = ['4k'], runs }, rig) {
  for (const row of rows) {
    const offer = row.npp ?? row.native;
    const [peer] = await startPeers(row.native ? [NATIVE_OPEN_CV] : GPU_PEERS.filter(({ name }) => name === 'NPP'));
    const measureWith = (time) => (row.native ? measure(() => time(1), runs) : measureRepeats(time, runs, rig.heater));
    for (const frame of row.frames) {
      const stage = stageOf(rig.kiln, size, frame);
      const { entry, result } = await rig.time(row, stage);
      // NPP is not known to finish on a spiral.
      const isJudged = frame === row.frames[0] && offer;
      const failed = ({ message }) => ({ name: peer.name, failure: message });
      const peers = isJudged ? [await runPeer(peer, offer, stage.pixels, result, measureWith).catch(failed)] : [];
      const peerMs = peers.find(({ failure }) => !failure)?.ms;
      const goals = Object.entries((isJudged && row.goals) || {});
      const verdicts = goals.map(([kind, factor]) => [kind, judge(entry.ms, factor, peer.name, peerMs)]);
      yield { ...entry, backend: 'gpu', peers, ...Object.fromEntries(verdicts) };
    }
  }
}

/** Gives nothing where the development dependencies are not installed. */
async function startOpenCv() {
  const require = createRequire(import.meta.url);
  try {
    roster.push({ name: 'OpenCV.js', version: require(`${OPEN_CV}/package.json`).version });
    return await require(OPEN_CV);
  } catch ({ message }) {
    roster.push({ name: 'OpenCV.js', missing: message.split('\n')[0] });
  }
}

/** Gives Kiln's timing and the peer's outcome. The two take turns, so that a busy moment costs both alike. */
async function runBesideOpenCv(cv, offer, { width, height, channels, data }, trial, { runs, unchecked }) {
  const result = unchecked ? undefined : await trial.check();
  if (!cv) return [await measure(() => wallTime(trial.run), runs), { name: 'OpenCV.js', missing: true }];
  const mat = new cv.Mat(height, width, cv[`CV_8UC${channels}`]);
  mat.data.set(data);
  const { run, read } = offer.start(cv, mat);
  const turns = [];
  for (let i = 0; i < CPU_WARM_UPS + runs; i++) turns.push([await wallTime(trial.run), await wallTime(run)]);
  const [ours, theirs] = [0, 1].map((side) => summarize(turns.slice(CPU_WARM_UPS).map((turn) => turn[side])));
  return [ours, outcomeOf('OpenCV.js', theirs, result && offer.gap(read(), result), offer)];
}

async function* onCpu(rows, options) {
  const [size] = options.sizes ?? ['1080p'];
  const cv = await startOpenCv();
  const kiln = await createEngine({ backend: 'cpu', threads: 1, profile: true });
  const ratios = [];
  for (const { name, group, frames, prepare, openCv } of rows.filter(({ openCv }) => openCv)) {
    const stage = stageOf(kiln, size, frames[0]);
    const entry = { group, name, backend: 'cpu', size, frame: stage.frame };
    try {
      const [timing, peer] = await runBesideOpenCv(cv, openCv, stage.pixels, await prepare(stage), options);
      if (peer.ms && !peer.failure) ratios.push(timing.ms / peer.ms);
      const must = judge(timing.ms, CPU_GOALS.row, peer.name, peer.failure ? undefined : peer.ms);
      yield { ...entry, ...timing, peers: [peer], must };
    } catch (error) {
      yield { ...entry, failure: error.message ?? String(error) };
    }
  }
  await kiln.dispose();
  if (ratios.length === 0) return;
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  const [must, aim] = [CPU_GOALS.must, CPU_GOALS.aim].map((factor) => judge(mean, factor, 'OpenCV.js', 1));
  yield { name: 'geometric mean, over OpenCV.js', backend: 'cpu', size, meanOf: ratios.length, ms: mean, must, aim };
}

export default async function* vision(options, rig) {
  const rows = chosen(await loadRows(), options);
  if (rig.device) yield* onGpu(rows, options, rig);
  yield* onCpu(rows, options);
}
