// The kernels that have targets, beside NVIDIA's libraries, on data that is on the device already.

import { framesFor } from '../lib/rig.mjs';
import { chosen, rowsNamed } from '../lib/rows.mjs';
import { judgeKernel, TARGETED_ROWS } from '../lib/targets.mjs';
import { measureRepeats } from '../lib/timing.mjs';
import { GPU_PEERS } from '../peers/catalogue.mjs';
import { contest, startPeers } from '../peers/contest.mjs';

const FRAMES = ['8k', '4k', '1080p', '512'].flatMap((size) => ['noise', 'photo', 'flat'].map((kind) => [size, kind]));

/** The two copies should take the same time. If they do not, neither do the card's clocks run alike for all. */
async function timeCudaCopy(peers, { pixels }, measure) {
  const { driver } = peers.find(({ name }) => name === 'CUB');
  const trial = await driver?.prepare({ ...pixels, inputs: [pixels.data] }, ['copy'], 'default');
  return trial && measure(trial.time);
}

export default async function* peers(options, rig) {
  if (!rig.device) return;
  let rows = chosen(await rowsNamed(TARGETED_ROWS), options);
  const started = await startPeers(GPU_PEERS);
  const measure = (time) => measureRepeats(time, options.runs, rig.heater);
  const sizesDone = new Set();
  for (const [size, frame] of framesFor(options, FRAMES)) {
    const stage = await rig.stage(size, frame);
    const isNewSize = !sizesDone.has(size);
    sizesDone.add(size);
    const cudaCopy = isNewSize && (await timeCudaCopy(started, stage, measure));
    if (cudaCopy) yield { name: 'cudaMemcpy', size, copyMs: stage.copyMs, ...cudaCopy };
    for (const row of rows.filter(({ once }) => isNewSize || !once)) {
      const { entry, result, inputs = [stage.pixels.data] } = await rig.time(row, stage);
      const data = { ...stage.pixels, ...row.shape, inputs };
      entry.peers = await contest(started, row.name, { data, result, measure });
      yield { ...entry, ...judgeKernel(entry) };
    }
    rows = rows.filter(({ shape }) => !shape);
  }
}
