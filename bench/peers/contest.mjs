import { relativeError } from '../../test/reference/fourier.js';
import { makeFrame, wordsOf } from '../lib/frames.mjs';
import { taskOf } from './catalogue.mjs';

/** About so many words of a peer's result are compared with Kiln's, evenly spread. */
const SAMPLES = 4001;
/** How far the mean brightness may be off, in 255, where a peer's method is unlike Kiln's. */
const UNLIKE_LEVELS = 20;

const started = new Map();
/** The peers that have been tried so far, each with its `version`, or with the reason why it is `missing`. */
export const roster = [];

/** Has a peer compile its kernels now, while there is other work to do. */
async function rehearse(driver, { offers }) {
  const frame = makeFrame('noise', 512, 512);
  for (const name of Object.keys(offers)) {
    const trial = await driver.prepare({ ...frame, inputs: [frame.data] }, taskOf(name, frame), 'default');
    await trial.sample(1, 1);
  }
}

async function startPeer(peer) {
  let driver;
  try {
    driver = await peer.start();
    if (peer.compilesLate) await rehearse(driver, peer);
    roster.push({ name: peer.name, version: driver.version });
    return { ...peer, driver };
  } catch (error) {
    await driver?.close();
    roster.push({ name: peer.name, missing: error.message });
    return { ...peer, missing: true };
  }
}

/** Starts each peer only once. */
export function startPeers(peers) {
  for (const peer of peers) if (!started.has(peer)) started.set(peer, startPeer(peer));
  return Promise.all(peers.map((peer) => started.get(peer)));
}

export async function stopPeers() {
  for (const { driver } of await Promise.all(started.values())) await driver?.close();
}

/** How far a peer's result lies from Kiln's checked one: in levels for pixels, relatively for floats, or in wrong words. */
async function gapFrom(result, trial, { unlike }) {
  const words = result.data ? wordsOf(result) : result;
  const step = Math.floor(words.length / SAMPLES) | 1;
  const theirs = await trial.sample(Math.floor(words.length / step), step);
  if (result instanceof Float32Array) {
    const ours = Float32Array.from(theirs, (_, i) => result[i * step]);
    return relativeError(new Float32Array(theirs.buffer), ours);
  }
  if (!result.data) return theirs.filter((word, i) => word !== words[i * step]).length;

  const { width, height } = result;
  const isInside = (at, size) => at > 0 && at < size - 1;
  const gaps = [...theirs].flatMap((word, i) => {
    const at = i * step;
    if (!isInside(at % width, width) || !isInside(Math.floor(at / width), height)) return [];
    return [0, 8, 16].map((shift) => ((word >>> shift) & 255) - ((words[at] >>> shift) & 255));
  });
  return Math.abs(gaps.reduce((sum, gap) => sum + (unlike ? gap : Math.abs(gap)), 0)) / gaps.length;
}

async function runPeer({ driver }, offer, { task, data, result, measure }) {
  const outcomes = [];
  for (const setting of offer.settings ?? ['default']) {
    const trial = await driver.prepare(data, task, setting);
    const timing = await measure(trial.time);
    const gap = result && (await gapFrom(result, trial, offer));
    const agrees = !result || gap <= (offer.unlike ? UNLIKE_LEVELS : offer.levels);
    outcomes.push({ setting, ...timing, gap, ...(!agrees && { failure: `its result is off by ${gap.toFixed(2)}` }) });
  }
  return outcomes.sort((a, b) => Boolean(a.failure) - Boolean(b.failure) || a.ms - b.ms)[0];
}

/**
 * Times a row on each peer that offers it. `data` is a frame with its `inputs`, `result` is Kiln's, and `measure` takes
 * a function from a number of repeats to a time.
 */
export async function contest(peers, name, { data, result, measure }) {
  // No peer weights colour by alpha as Kiln does.
  if (!data.opaque) return [];
  const task = taskOf(name, data);
  const entries = [];
  for (const peer of peers.filter(({ offers }) => offers[name])) {
    const offer = peer.offers[name];
    const outcome = peer.missing
      ? { missing: true }
      : await runPeer(peer, offer, { task, data, result, measure }).catch((error) => ({ failure: error.message }));
    entries.push({ name: peer.name, ...outcome, differs: offer.differs, unlike: offer.unlike });
  }
  return entries;
}
