// The CPU backend on more and more threads, pixels in to pixels out, beside sharp on as many.

import { availableParallelism } from 'node:os';
import { makeFrame, sidesOf } from '../lib/frames.mjs';
import { framesFor } from '../lib/rig.mjs';
import { timeCpuTrips, warmCpuEngine } from '../lib/round-trip.mjs';
import { chosen, rowsNamed } from '../lib/rows.mjs';
import { measure } from '../lib/timing.mjs';
import { CPU_PEERS } from '../peers/catalogue.mjs';
import { contest, startPeers } from '../peers/contest.mjs';

const ROWS = ['saturate', 'gaussian σ 3', 'Lanczos to a quarter'];
const RUNS = 3;

function* threadCounts() {
  for (let threads = 1; threads < availableParallelism(); threads *= 2) yield threads;
  yield availableParallelism();
}

export default async function* scaling(options) {
  const rows = chosen(await rowsNamed(ROWS), options);
  const sharp = await startPeers(CPU_PEERS.filter(({ name }) => name === 'sharp'));
  for (const [size, frame] of framesFor(options, [['4k', 'photo']])) {
    const source = makeFrame(frame, ...sidesOf(size));
    for (const threads of threadCounts()) {
      const kiln = await warmCpuEngine(threads);
      const data = { ...source, inputs: [source.data], threads };
      for (const row of rows) {
        const { timing, result } = await timeCpuTrips(kiln, row, source, { ...options, runs: RUNS });
        const peers = await contest(sharp, row.name, { data, result, measure: (time) => measure(() => time(1), RUNS) });
        yield { name: row.name, size, frame, threads, remark: `threads: ${threads}`, ...timing, peers };
      }
      await kiln.dispose();
    }
  }
}
