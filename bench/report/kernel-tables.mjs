// The page's tables of kernels. Each takes the parts' entries by name.

import { figure } from '../lib/describe.mjs';
import { TARGETED_ROWS } from '../lib/targets.mjs';
import {
  copies,
  distinct,
  fastestPeer,
  footnote,
  ratio,
  sizeName,
  table,
  time,
  timeAndSpread,
  verdict,
  where,
} from './cells.mjs';

/** Groups that bring their own data, and have tables of their own. */
const APPLICATIONS = ['scene', 'live'];

/** A row's entry on that kind of frame. Arrays have only one. */
const on = (entries, frame) => entries.find((entry) => (entry.frame ?? frame) === frame);

export function headlineEntries({ peers }) {
  return TARGETED_ROWS.flatMap((name) => on(where(peers, { name, size: '8k' }), 'noise') ?? []);
}

export function chart(parts) {
  return headlineEntries(parts).length > 0 ? "![Kiln's kernels beside the fastest peer's](kernels.svg)" : '';
}

export function headline(parts) {
  const rows = headlineEntries(parts).map((entry) => {
    const frames = where(parts.peers, { name: entry.name, size: '8k' });
    return [
      entry.name,
      timeAndSpread(entry),
      copies(entry),
      entry.peers.map((peer) => `${peer.name} ${time(peer)}${footnote(peer)}`).join(', '),
      ratio(entry, fastestPeer(entry)),
      verdict(frames, 'must'),
      verdict(frames, 'aim'),
    ];
  });
  return table(['work', 'Kiln, ms', '× copy', 'peers, ms', '× fastest peer', 'must reach', 'aim'], rows);
}

export function sizes({ peers }) {
  const places = [...['512', '1080p', '4k', '8k'].map((size) => [size, 'photo']), ['8k', 'noise'], ['8k', 'flat']];
  const describe = (entry) => {
    const peer = entry && fastestPeer(entry);
    return peer ? `${time(entry)} (${time(peer)})` : time(entry);
  };
  const rowOf = (name, label, cell) => [
    label,
    ...places.map(([size, frame]) => cell(on(where(peers, { name, size }), frame))),
  ];
  const followsFrame = (name) => distinct(where(peers, { name }), 'size').length > 1;
  const rows = [
    rowOf('saturate', 'a copy in WebGPU', (entry) => figure(entry?.copyMs)),
    rowOf('cudaMemcpy', 'a copy in CUDA', time),
    ...TARGETED_ROWS.filter(followsFrame).map((name) => rowOf(name, name, describe)),
  ];
  return table(['work', ...places.map(([size, frame]) => `${sizeName(size)} ${frame}`)], peers.length ? rows : []);
}

export function otherKernels({ kernels }) {
  const cells = kernels
    .filter(({ name, group }) => !TARGETED_ROWS.includes(name) && !APPLICATIONS.includes(group))
    .map((entry) => [entry.name, timeAndSpread(entry), copies(entry), verdict([entry], 'must')]);
  const half = Math.ceil(cells.length / 2);
  const head = ['work', 'ms', '× copy', 'must reach'];
  const rows = cells.slice(0, half).map((left, i) => [...left, ...(cells[half + i] ?? head.map(() => ''))]);
  return table([...head, ...head], rows);
}

export function sweeps(parts) {
  const swept = parts.sweeps.filter(({ value }) => value !== undefined);
  const tables = distinct(swept, 'group').map((group) => {
    const entries = where(swept, { group });
    return table([group, ...entries.map(({ value }) => value)], [['ms', ...entries.map(time)]]);
  });
  return tables.join('\n\n') || table([], []);
}

export function awkwardFrames(parts) {
  const entries = where(parts.sweeps, { group: 'awkward' });
  const names = distinct(entries, 'name');
  const places = where(entries, { name: names[0] }).map(({ size, frame }) => `${sizeName(size)} ${frame}`);
  const rows = names.map((name) => [name, ...where(entries, { name }).map(time)]);
  return table(['work', ...places], rows);
}

function applicationTable(group) {
  const rowOf = (entry) => [entry.name, timeAndSpread(entry), verdict([entry], 'must')];
  return ({ kernels }) => table(['work', 'ms', 'must reach'], where(kernels, { group }).map(rowOf));
}

export function glowGain({ kernels }) {
  const [allPairs, tiled] = ['all-pairs', 'tiled'].map((method) => kernels.find(({ name }) => name.includes(method)));
  const gain = ratio(allPairs, tiled);
  return gain && `The tiled glow is ${gain} times as fast as the one over all pairs, and must be 50 times.`;
}

export const [scene, live] = APPLICATIONS.map(applicationTable);
