// The page's tables of videos. Their runs are their own, since they need FFmpeg and the codecs, and no GPU.

import { readFileSync } from 'node:fs';
import { figure } from '../lib/describe.mjs';
import { sizeName, table } from './cells.mjs';

const resultsOf = (name) => JSON.parse(readFileSync(new URL(`../results/${name}.json`, import.meta.url)));
const hostOf = ({ cores, cpu }) => `${cores} cores of \`${cpu}\``;
const judged = (ratio, most) => [figure(ratio), `${most}: ${ratio <= most ? 'met' : '**missed**'}`];

export function videoFiles() {
  const { machine, peer, rows } = resultsOf('video');
  const head = ['steps', 'frames', 'Kiln, s', 'FFmpeg, s', '× bytes', '× time', 'at most'];
  const cells = rows.map(({ name, frameCount, ms, peerMs, bytes, peerBytes, most, isRight }) => [
    ...[name, frameCount, figure(ms / 1000), figure(peerMs / 1000), figure(bytes / peerBytes)],
    ...(isRight ? judged(ms / peerMs, most) : ['**wrong**', '']),
  ]);
  const doubt =
    machine.load > machine.cores ? ' Other work was running, so the times are long, and their ratios rough.' : '';
  return `Measured on ${hostOf(machine)}, with FFmpeg ${peer}.${doubt}\n\n${table(head, cells)}`;
}

export function videoMemory() {
  const { machine, backend, size, most, rows } = resultsOf('video-memory');
  const head = ['work', '300 frames, MiB', '3,000 frames, MiB', '×', 'at most'];
  const cells = rows.map(({ name, short, long }) => [name, figure(short), figure(long), ...judged(long / short, most)]);
  return `Measured at ${sizeName(size)} with the ${backend.toUpperCase()} backend, on ${hostOf(machine)}.\n\n${table(head, cells)}`;
}
