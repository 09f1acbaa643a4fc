// What the page says of the run as a whole: the machine, the misses, and where the peers differ.

import { figure, ruleOf } from '../lib/describe.mjs';
import { distinct, sizeName, table, where } from './cells.mjs';

const everyEntry = (parts) => Object.values(parts).flat();

export function machine(_, { date, machine: { gpu, cpu, cores, node }, peers }) {
  const versions = peers.map(({ name, version }) => `${name} ${version ?? '(missing)'}`);
  const hardware = `${gpu ? `\`${gpu}\`` : 'no GPU'} and ${cores} cores of \`${cpu}\``;
  return `Measured on ${date}, with ${hardware}, under Node ${node}. The peers: ${versions.join(', ')}.`;
}

function shortfallsOf({ ms, must, memory, failure, peers = [] }) {
  return [
    must?.met === false && { goal: ruleOf(must), over: ms / must.ms, got: `${figure(ms)} ms for ${figure(must.ms)}` },
    memory?.met === false && {
      goal: `memory under ${memory.most} × the photo`,
      over: memory.times / memory.most,
      got: `${figure(memory.times)} ×`,
    },
    failure && { goal: 'a right result', got: failure.split('\n')[0] },
    ...peers.map((peer) => peer.failure && { goal: `agreement with ${peer.name}`, got: peer.failure }),
  ].filter(Boolean);
}

/** Each goal that was missed, once, where it was missed by most. */
export function misses(parts) {
  const worst = new Map();
  for (const entry of everyEntry(parts)) {
    for (const shortfall of shortfallsOf(entry)) {
      const key = [entry.name, entry.backend, shortfall.goal].join();
      if (!(worst.get(key)?.over >= shortfall.over)) worst.set(key, { ...entry, ...shortfall });
    }
  }
  if (worst.size === 0) return 'None, among the goals that this run judged.';
  const rows = [...worst.values()].map(({ name, group, backend, size, frame, goal, got, over }) => [
    name,
    // A row that has a group but no frame brings its own data, whatever the size.
    [backend && `\`${backend}\``, size && (frame || !group) && sizeName(size), frame].filter(Boolean).join(' '),
    goal,
    got,
    over ? `${Math.max(1, Math.round(100 * (over - 1)))}%` : '',
  ]);
  return table(['work', 'at its worst', 'must reach', 'took', 'over by'], rows);
}

export function differences(parts) {
  const notes = everyEntry(parts).flatMap(({ name: row, peers = [] }) =>
    peers.filter(({ differs }) => differs).map(({ name, differs }) => ({ row, name, differs })),
  );
  const rows = distinct(notes, 'name').flatMap((name) =>
    distinct(where(notes, { name }), 'differs').map((differs) => [
      name,
      distinct(where(notes, { name, differs }), 'row').join(', '),
      differs,
    ]),
  );
  return table(['peer', 'work', 'difference'], rows);
}
