// The page's tables of the part `vision`.

import { figure } from '../lib/describe.mjs';
import { ratio, table, time, timeAndSpread, verdict, where } from './cells.mjs';

function tableOf(entries, peerName) {
  const rows = entries.map((entry) => {
    const [peer] = entry.peers ?? [];
    const verdicts = ['must', 'aim'].map((kind) => verdict([entry], kind));
    // A mean's `ms` is its ratio.
    if (entry.meanOf) return [`**${entry.name}**`, '', '', '', figure(entry.ms), ...verdicts];
    const beside = peer && peer.name !== peerName ? `${peer.name} ${time(peer)}` : time(peer);
    return [entry.name, entry.frame, timeAndSpread(entry), beside, ratio(entry, peer), ...verdicts];
  });
  return table(['work', 'frame', 'ms', `${peerName}, ms`, '×', 'must reach', 'aim'], rows);
}

export const visionOnGpu = ({ vision }) => tableOf(where(vision, { backend: 'gpu' }), 'NPP');
export const visionOnCpu = ({ vision }) => tableOf(where(vision, { backend: 'cpu' }), 'OpenCV.js');
