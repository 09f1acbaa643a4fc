import type { Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import type { Gathering } from './gather.js';

/** Strips all have the same table of columns. */
const runs = new WeakMap<Int32Array, [first: number, count: number]>();

export function gatherFor(
  views: Views,
  tile: CpuTile,
  tables: readonly Int32Array[],
  levels: ArrayBufferView,
  transposes: boolean,
): Call {
  const [columns] = tables;
  if (!transposes && !runs.has(columns)) runs.set(columns, longestRun(columns.subarray(0, tile.region.width)));
  const [runStart, runLength] = runs.get(columns) ?? [0, 0];
  const [across, down, background] = [...tables, levels].map((data) => tile.read(data));
  return wasm.gatherPixels({ across, down, background, transposes, runStart, runLength, ...views });
}

/** The entry in turn.as.ts that can make `region`, if one can. */
export function turnFor(
  views: Views,
  { across, down, transposes }: Gathering,
  { width, height }: Size,
): Call | undefined {
  const [acrossStep, downStep] = [across.step, down.step];
  if (!acrossStep || !downStep) return undefined;
  if (!transposes) return acrossStep < 0 ? wasm.mirrorWords({ downStep, ...views }) : undefined;
  return Math.min(width, height) >= 4 ? wasm.transposeWords({ acrossStep, downStep, ...views }) : undefined;
}

/** The most neighbours that stay neighbours, which are copied as one block. A negative place is the background. */
function longestRun(table: Int32Array): [first: number, count: number] {
  let longest: [number, number] = [0, 0];
  for (let i = 0, first = 0; i < table.length; i++) {
    if (table[i] < 0) first = i + 1;
    else if (table[i] - table[first] !== i - first) first = i;
    if (i + 1 - first > longest[1]) longest = [first, i + 1 - first];
  }
  return longest;
}
