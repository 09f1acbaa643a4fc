// Pixels in to pixels out, by the clock: both of Kiln's backends beside sharp and OpenCV, each on all the cores.

import { createEngine } from 'kiln-gpu';
import { makeFrame, sidesOf } from '../lib/frames.mjs';
import { framesFor } from '../lib/rig.mjs';
import { timeCpuTrips, timeRoundTrip, warmCpuEngine } from '../lib/round-trip.mjs';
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

/** What the CPU backend must reach at 4K, and its aim, in times a peer's. */
const GOALS = {
  row: ['sharp', 1.5, 0.4],
  'geometric mean beside sharp': ['sharp', 0.7, 0.4],
  'geometric mean beside OpenCV': ['OpenCV', 2.5, 2],
  'geometric mean beside OpenCV, between kept images': ['OpenCV', 1.2, 0.8],
};

function withGoals(entry) {
  const [peer, must, aim] = GOALS[entry.meanOf ? entry.name : 'row'] ?? [];
  const peerMs = timeOf(entry, peer);
  if (entry.backend !== 'cpu' || entry.size !== '4k' || !peerMs) return entry;
  return { ...entry, must: judge(entry.ms, must, peer, peerMs), aim: judge(entry.ms, aim, peer, peerMs) };
}

/** Kiln's mean times and the peer's, over the rows where the two compute alike. */
function meansBeside(peerName, entries) {
  const isAlike = ({ peers }) => peers.some(({ name, unlike }) => name === peerName && !unlike);
  const both = entries.filter((entry) => !entry.failure && timeOf(entry, peerName) && isAlike(entry));
  if (both.length === 0) return [];
  const mean = (time) => ({ ms: Math.exp(both.reduce((sum, it) => sum + Math.log(time(it)), 0) / both.length) });
  const { backend, size, frame, kept } = both[0];
  const name = `geometric mean beside ${peerName}`;
  const peers = [{ name: peerName, ...mean((it) => timeOf(it, peerName)) }];
  const common = { backend, size, frame, meanOf: both.length, peers };
  const means = [{ name, ...common, ...mean((it) => it.ms) }];
  if (kept) means.push({ name: `${name}, between kept images`, ...common, ...mean((it) => it.kept.ms) });
  return means.map(withGoals);
}

export default async function* pixels(options, rig) {
  const rows = chosen(await rowsNamed(rowsOfferedBy(CPU_PEERS)), options);
  const peers = await startPeers(CPU_PEERS);
  const runs = Math.min(MOST_RUNS, options.runs);
  const measureOnce = (time) => measure(() => time(1), runs);
  const cpu = await warmCpuEngine();
  const gpu = rig.device && (await createEngine({ device: rig.device }));

  for (const [size, frame] of framesFor(options, FRAMES)) {
    const source = makeFrame(frame, ...sidesOf(size));
    const data = { ...source, inputs: [source.data] };
    const entries = { gpu: [], cpu: [] };
    for (const row of rows) {
      const trips = {
        ...(gpu && { gpu: await timeRoundTrip(gpu, row, source, { ...options, runs }) }),
        cpu: await timeCpuTrips(cpu, row, source, { ...options, runs }),
      };
      const others = await contest(peers, row.name, { data, result: trips.cpu.result, measure: measureOnce });
      for (const [backend, { timing }] of Object.entries(trips)) {
        entries[backend].push(withGoals({ name: row.name, backend, size, frame, ...timing, peers: others }));
        yield entries[backend].at(-1);
      }
    }
    for (const own of Object.values(entries)) yield* peers.flatMap(({ name }) => meansBeside(name, own));
  }
  await cpu.dispose();
  await gpu?.dispose();
}
