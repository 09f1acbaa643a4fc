// The page's tables of times by the clock. Each takes the parts' entries by name.

import { figure } from '../lib/describe.mjs';
import {
  distinct,
  footnote,
  peerNamed,
  ratio,
  sizeName,
  table,
  time,
  timeAndSpread,
  verdict,
  where,
} from './cells.mjs';

const MIB = 2 ** 20;

export function calls(parts) {
  const rows = parts.calls.map((entry) => {
    const [peer] = entry.peers ?? [];
    const figures = [timeAndSpread(entry), peer ? `${peer.name} ${time(peer)}` : '', ratio(entry, peer)];
    const verdicts = ['must', 'aim'].map((kind) => verdict([entry], kind));
    return [
      entry.name + (entry.size ? `, ${sizeName(entry.size)}` : ''),
      entry.backend.toUpperCase(),
      ...figures,
      ...verdicts,
    ];
  });
  return table(['work', 'backend', 'ms', 'beside, ms', '×', 'must reach', 'aim'], rows);
}

export function effects(parts) {
  const rows = parts.effects.map((entry) => {
    const [peer] = entry.peers ?? [];
    const beside = peer ? `${peer.name} ${time(peer)}` : '';
    return [entry.name, timeAndSpread(entry), beside, ratio(entry, peer), verdict([entry], 'must')];
  });
  return table(['work', 'ms', 'beside, ms', '×', 'must reach'], rows);
}

export function pixels(parts) {
  const { size, frame } = parts.pixels[0] ?? {};
  const entries = where(parts.pixels, { size, frame, meanOf: undefined });
  const rows = where(entries, { backend: 'cpu' }).map((cpu) => {
    const [gpu] = where(entries, { name: cpu.name, backend: 'gpu' });
    const [sharp, openCv] = ['sharp', 'OpenCV'].map((name) => peerNamed(cpu, name));
    const times = [gpu, cpu, cpu.kept, sharp, openCv].map((it) => timeAndSpread(it) + footnote(it));
    return [cpu.name, ...times, ratio(cpu, sharp), verdict([cpu], 'must')];
  });
  return table(
    ['work', 'Kiln GPU', 'Kiln CPU', 'between kept images', 'sharp', 'OpenCV', 'CPU × sharp', 'must reach'],
    rows,
  );
}

export function means(parts) {
  const entries = parts.pixels.filter(({ meanOf }) => meanOf);
  const sizes = distinct(entries, 'size');
  const rows = ['cpu', 'gpu'].flatMap((backend) =>
    distinct(where(entries, { backend }), 'name').map((name) => {
      const own = where(entries, { backend, name });
      const ratios = sizes.map((size) => where(own, { size }).map((it) => ratio(it, it.peers[0]))[0] ?? '');
      const judged = own.filter(({ must }) => must);
      const label = name.replace('geometric mean', backend.toUpperCase());
      return [label, ...ratios, verdict(judged, 'must'), verdict(judged, 'aim')];
    }),
  );
  const frames = sizes.map((size) => `${sizeName(size)} ${where(entries, { size })[0].frame}`);
  return table(['', ...frames, 'must reach at 4K', 'aim'], rows);
}

export function scaling(parts) {
  const rows = distinct(parts.scaling, 'name').flatMap((name) => {
    const entries = where(parts.scaling, { name });
    return Object.entries({
      Kiln: entries,
      'Kiln, between kept images': entries.map(({ kept }) => kept),
      sharp: entries.map((entry) => peerNamed(entry, 'sharp')),
    }).map(([who, timings]) => [name, who, ...timings.map(time), ratio(timings[0], timings.at(-1))]);
  });
  return table(['work', 'threads', ...distinct(parts.scaling, 'threads'), '× faster'], rows);
}

export function files(parts) {
  const rows = parts.files.map((entry) => {
    const [peer] = entry.peers;
    const figures = [timeAndSpread(entry), `${peer.name} ${timeAndSpread(peer)}`, ratio(entry, peer)];
    return [entry.name, entry.fileCount, ...figures, figure(entry.bytes / peer.bytes), verdict([entry], 'must')];
  });
  return table(['work', 'files', 'Kiln, ms', 'peer, ms', '× peer', '× its bytes', 'must reach'], rows);
}

export function overheads(parts) {
  const rows = parts.overheads.map((entry) => [
    entry.name + (entry.size ? `, ${sizeName(entry.size)}` : ''),
    timeAndSpread(entry),
    verdict([entry], 'must'),
    entry.remark ?? (entry.copyMs ? `${figure(entry.ms / entry.copyMs)} × a host copy` : ''),
  ]);
  return table(['work', 'ms', 'must reach', 'note'], rows);
}

export function huge(parts) {
  const rows = parts.huge.map((entry) => [
    entry.name,
    entry.backend?.toUpperCase(),
    time(entry),
    figure(entry.ms / entry.megapixels),
    verdict([entry], 'must'),
    figure(entry.peakBytes / MIB),
    entry.memory ? `${figure(entry.memory.times)}: ${entry.memory.met ? 'met' : '**missed**'}` : '',
  ]);
  return table(['photo', 'backend', 'ms', 'ms a megapixel', 'must reach', 'peak MiB', '× photo, under 4'], rows);
}

export function gif(parts) {
  const peers = ['sharp', 'gifuct-js'];
  const rows = parts.gif.map((entry) => [entry.name, time(entry), ...peers.map((it) => time(peerNamed(entry, it)))]);
  return table(['file', 'Kiln', ...peers], rows);
}
