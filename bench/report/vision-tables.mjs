// The page's tables of the part `vision`.

import { readFileSync } from 'node:fs';
import { figure } from '../lib/describe.mjs';
import { ratio, table, time, timeAndSpread, verdict, where } from './cells.mjs';

function tableOf(entries, peerName) {
  const rows = entries.map((entry) => {
    const [peer] = entry.peers ?? [];
    const verdicts = ['must', 'aim'].map((kind) => verdict([entry], kind));
    // A mean's `ms` is its ratio.
    if (entry.meanOf) return [`**${entry.name}**`, '', '', '', figure(entry.ms), '', ...verdicts];
    const beside = peer && peer.name !== peerName ? `${peer.name} ${time(peer)}` : time(peer);
    const gap = peer?.gap === undefined ? '' : `${Number((100 * peer.gap).toPrecision(2))}%`;
    return [entry.name, entry.frame, timeAndSpread(entry), beside, ratio(entry, peer), gap, ...verdicts];
  });
  return table(['work', 'frame', 'ms', `${peerName}, ms`, '×', 'its result differs in', 'must reach', 'aim'], rows);
}

export const visionOnGpu = ({ vision }) => tableOf(where(vision, { backend: 'gpu' }), 'NPP');

/** Its run is one of its own, since it needs the development dependencies, and no GPU. */
export function visionOnCpu() {
  const { machine, peers, parts } = JSON.parse(readFileSync(new URL('../results/vision-cpu.json', import.meta.url)));
  const { version } = peers.find(({ name }) => name === 'OpenCV.js');
  const rows = tableOf(where(parts.vision.entries, { backend: 'cpu' }), 'OpenCV.js');
  return `Measured on \`${machine.cpu}\`, under Node ${machine.node}, with OpenCV.js ${version}.\n\n${rows}`;
}
