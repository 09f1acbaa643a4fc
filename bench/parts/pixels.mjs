// Pixels in to pixels out, by the clock: both of Kiln's backends beside sharp and OpenCV, each on all the cores.

import { createEngine } from 'kiln-gpu';
import { makeFrame, sidesOf } from '../lib/frames.mjs';
import { framesFor } from '../lib/rig.mjs';
import { timeRoundTrip } from '../lib/round-trip.mjs';
import { chosen, rowsNamed } from '../lib/rows.mjs';
import { judge } from '../lib/targets.mjs';
import { measure } from '../lib/timing.mjs';
import { CPU_PEERS, rowsOfferedBy } from '../peers/catalogue.mjs';
import { contest, startPeers } from '../peers/contest.mjs';

const FRAMES = [
  ['4k', 'photo'],
  ['1080p', 'noise'],
  ['512', 'photo'],
];
const MOST_RUNS = 5;

const timeOf = ({ peers }, name) => peers.find((peer) => peer.name === name && !peer.failure)?.ms;

/** The CPU backend must take at most `most` times as long as sharp, and aims at half as long. */
function withGoals(entry, most) {
  const sharpMs = timeOf(entry, 'sharp');
  if (entry.backend !== 'cpu' || !sharpMs) return entry;
  return { ...entry, must: judge(entry.ms, most, 'sharp', sharpMs), aim: judge(entry.ms, 0.5, 'sharp', sharpMs) };
}

/** Kiln's mean time and the peer's, over the rows where the two compute alike. */
function meanBeside(peerName, entries) {
  const isAlike = ({ peers }) => peers.some(({ name, unlike }) => name === peerName && !unlike);
  const shared = entries.filter((entry) => !entry.failure && timeOf(entry, peerName) && isAlike(entry));
  if (shared.length === 0) return [];
  const mean = (time) => Math.exp(shared.reduce((sum, entry) => sum + Math.log(time(entry)), 0) / shared.length);
  const { backend, size, frame } = shared[0];
  const peers = [{ name: peerName, ms: mean((entry) => timeOf(entry, peerName)) }];
  const name = `geometric mean beside ${peerName}`;
  return [withGoals({ name, backend, size, frame, ms: mean(({ ms }) => ms), peers, meanOf: shared.length }, 1)];
}

export default async function* pixels(options, rig) {
  const rows = chosen(await rowsNamed(rowsOfferedBy(CPU_PEERS)), options);
  const peers = await startPeers(CPU_PEERS);
  const runs = Math.min(MOST_RUNS, options.runs);
  const engines = [await createEngine({ backend: 'cpu' })];
  if (rig.device) engines.unshift(await createEngine({ device: rig.device }));

  for (const [size, frame] of framesFor(options, FRAMES)) {
    const source = makeFrame(frame, ...sidesOf(size));
    const data = { ...source, inputs: [source.data] };
    const entries = [];
    for (const row of rows) {
      const trips = [];
      for (const kiln of engines) trips.push(await timeRoundTrip(kiln, row, source, { ...options, runs }));
      const rules = { data, result: trips.at(-1).result, measure: (time) => measure(() => time(1), runs) };
      const shared = { name: row.name, size, frame, peers: await contest(peers, row.name, rules) };
      for (const [i, { backend }] of engines.entries()) {
        entries.push(withGoals({ ...shared, backend, ...trips[i].timing }, 2));
        yield entries.at(-1);
      }
    }
    for (const { backend } of engines) {
      const own = entries.filter((entry) => entry.backend === backend);
      yield* peers.flatMap(({ name }) => meanBeside(name, own));
    }
  }
  for (const kiln of engines) await kiln.dispose();
}
