// A row is { name, backends?, once?, shape?, byClock?, prepare }. `prepare({ kiln, device, image, pixels })` gives
// { run, check, inputs?, dispose? }. `run` makes one request, and resolves to its time in milliseconds. `check` throws
// on a wrong result, and may give the right one, to which the peers are then held. `inputs` are the arrays that the row
// works on, where that is not the frame.
//
// A row with `once` makes its own data, and runs on one frame only. With a `shape`, the width and height of that data in
// words, it runs at one size only. On the GPU a request's commands are replayed and timed afresh, unless the row is
// timed `byClock`.

import { readdirSync } from 'node:fs';

/** Every row of the folder `rows`, with the name of its file as its `group`. */
export async function loadRows() {
  const rows = [];
  for (const file of readdirSync(new URL('../rows', import.meta.url))) {
    const { default: found } = await import(`../rows/${file}`);
    rows.push(...found.map((row) => ({ ...row, group: file.replace('.mjs', '') })));
  }
  return rows;
}

export async function rowsNamed(names) {
  const rows = await loadRows();
  return names.map((name) => {
    const row = rows.find((it) => it.name === name);
    if (!row) throw new Error(`no row is named ${name}`);
    return row;
  });
}

/** What `--only` leaves: its pattern is matched against `group: name`. */
export function chosen(rows, { only }) {
  return rows.filter(({ group, name }) => new RegExp(only).test(`${group}: ${name}`));
}
