import { figure, ruleOf } from '../lib/describe.mjs';

const SIZE_NAMES = { 512: '512×512', '4k': '4K', '8k': '8K' };

export const sizeName = (size) => SIZE_NAMES[size] ?? size.replace('x', '×');
export const distinct = (entries, key) => [...new Set(entries.map((entry) => entry[key]))];

/** The entries that have all of those values. */
export function where(entries, values) {
  return entries.filter((entry) => Object.entries(values).every(([key, value]) => entry[key] === value));
}

export function table(head, rows) {
  if (rows.length === 0) return 'This run did not measure these.';
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A time counts only if its result was right. */
function cell(entry, describe) {
  if (!entry) return '';
  if (entry.missing) return 'missing';
  return entry.failure ? '**wrong**' : describe(entry);
}

export const time = (entry) => cell(entry, ({ ms }) => figure(ms));
export const copies = (entry) => cell(entry, ({ ms, copyMs }) => figure(ms / copyMs));

export function timeAndSpread(entry) {
  const spreadOf = ({ ms, spread, runs }) =>
    spread === undefined || runs === 1 ? '' : ` ±${Math.round((100 * spread) / ms)}%`;
  return cell(entry, ({ ms }) => figure(ms) + spreadOf(entry));
}

export const footnote = (peer) => (peer?.unlike ? ' ¹' : '');
export const peerNamed = (entry, name) => entry?.peers?.find((peer) => peer.name === name);

export function fastestPeer({ peers = [] }) {
  return peers.filter(({ ms, failure }) => ms && !failure).sort((a, b) => a.ms - b.ms)[0];
}

export function ratio(entry, peer) {
  return peer?.ms && !peer.failure ? cell(entry, ({ ms }) => figure(ms / peer.ms)) : '';
}

/** Whether all of the entries meet their goal of that kind, `must` or `aim`. */
export function verdict(entries, kind) {
  const judged = entries.filter((entry) => entry?.[kind]);
  if (judged.length === 0) return '';
  const rule = ruleOf(judged[0][kind]);
  if (judged.some((entry) => entry[kind].ms === undefined)) return `${rule}: not judged`;
  if (judged.every((entry) => entry[kind].met && !entry.failure)) return `${rule}: met`;
  return `${rule}: ${kind === 'must' ? '**missed**' : 'missed'}`;
}
