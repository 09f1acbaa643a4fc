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

/** The CPU backend must take at most `most` times as long as sharp, and aims at half as long. */
function withGoals(entry, most) {
  const sharpMs = timeOf(entry, 'sharp');
  if (entry.backend !== 'cpu' || !sharpMs) return entry;
  return { ...entry, must: judge(entry.ms, most, 'sharp', sharpMs), aim: judge(entry.ms, 0.5, 'sharp', sharpMs) };
}

/** Kiln's mean time and the peer's, over the rows where the two compute alike. */
function meanBeside(peerName, entries) {
  const isAlike = ({ peers }) => peers.some(({ name, unlike }) => name === peerName && !unlike);
  const both = entries.filter((entry) => !entry.failure && timeOf(entry, peerName) && isAlike(entry));
  if (both.length === 0) return [];
  const mean = (time) => ({ ms: Math.exp(both.reduce((sum, it) => sum + Math.log(time(it)), 0) / both.length) });
  const { backend, size, frame, shared } = both[0];
  const entry = {
    name: `geometric mean beside ${peerName}`,
    ...{ backend, size, frame, meanOf: both.length, ...mean((it) => it.ms) },
    shared: shared && mean((it) => it.shared.ms),
    peers: [{ name: peerName, ...mean((it) => timeOf(it, peerName)) }],
  };
  return [withGoals(entry, 1)];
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
        entries[backend].push(withGoals({ name: row.name, backend, size, frame, ...timing, peers: others }, 2));
        yield entries[backend].at(-1);
      }
    }
    for (const own of Object.values(entries)) yield* peers.flatMap(({ name }) => meanBeside(name, own));
  }
  await cpu.dispose();
  await gpu?.dispose();
}
