// The parts that are scripts of their own, with their results in the form of the other parts'.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runScript } from '../lib/run-script.mjs';
import { judge } from '../lib/targets.mjs';

/** A batch takes seconds, and is steady enough to be run once. */
const PROCESS_RUNS = { 'one file': 5, 'batch: thumbnails': 1, 'batch: heavy': 1 };

async function resultsOf(script, args) {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  try {
    await runScript(script, [...args, '--json', join(folder, 'results.json')]);
    return JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** File to file: `kiln apply` as a whole process, beside a peer's script at its best setting. */
export async function* files({ photos }) {
  for (const [only, runs] of Object.entries(PROCESS_RUNS)) {
    const args = ['--only', only, '--runs', runs, ...(photos ? ['--photos', photos] : [])];
    for (const { name, files: fileCount, target, note, results } of (await resultsOf('processes.mjs', args)).rows) {
      const [best] = results.filter(({ peer }) => peer).sort((a, b) => a.ms - b.ms);
      const peer = { name: best.peer, setting: best.name, ms: best.ms, spread: best.spread, bytes: best.bytes };
      const { ms, spread, bytes } = results.find((it) => !it.peer);
      const peers = [{ ...peer, runs, differs: note }];
      yield { name, fileCount, ms, spread, bytes, runs, peers, must: judge(ms, target, peer.name, peer.ms) };
    }
  }
}

/** GIFs decoded to finished frames. */
export async function* gif() {
  for (const { name, ms, peers } of (await resultsOf('gif.mjs', ['--runs', 3])).results) {
    const peerOf = (peer) => (peer in peers ? { name: peer, ms: peers[peer] } : { name: peer, missing: true });
    yield { name, backend: 'cpu', ms, peers: ['sharp', 'gifuct-js'].map(peerOf) };
  }
}
