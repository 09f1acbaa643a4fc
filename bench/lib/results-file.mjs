import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const rounded = (_, value) => (typeof value === 'number' && value % 1 ? Number(value.toPrecision(4)) : value);

/** As JSON with an entry on each line, so that two runs can be compared line by line. */
export function writeResults(path, { parts, ...about }) {
  const partTexts = Object.entries(parts).map(([name, { seconds, entries }]) => {
    const lines = entries.map((entry) => JSON.stringify(entry, rounded));
    return `"${name}":{"seconds":${seconds},"entries":[\n${lines.join(',\n')}\n]}`;
  });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(about).slice(0, -1)},"parts":{\n${partTexts.join(',\n')}\n}}\n`);
}
