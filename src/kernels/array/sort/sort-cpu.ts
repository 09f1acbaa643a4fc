// The CPU's sort, in two rounds of tasks. The first sorts each chunk into a run. In the second, each task takes from
// every run the keys that belong in one chunk of the result, and sorts those. Both are stable, so the whole is too.

import { CPU_DIGIT_BITS, CPU_SORT_PASSES } from '../../../core/abi.js';
import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import type { Address, CpuPass, CpuTask } from '../../../graph/cpu-pass.js';
import { NULL_ADDRESS, offsetBy } from '../../../graph/cpu-pass.js';
import { CHUNK_LENGTH, chunkCount, chunkOf, type ElementType } from '../../../kernel-kit/array/array.js';

/** The second round copies a piece for every two chunks, so their number is bounded and long arrays have longer ones. */
const MOST_CHUNKS = 64;
const COUNTER_BYTES = CPU_SORT_PASSES * 2 ** CPU_DIGIT_BITS * 4;

const SORT_COST = 32;

/** Keys and, beside them, any values. */
type Columns = readonly Uint32Array[];

/** `result` gets the last of the columns, in the order of the first. */
export async function sortOnHost(
  pass: CpuPass,
  type: ElementType,
  columns: Columns,
  result: Uint32Array,
): Promise<void> {
  const [{ length }] = columns;
  const chunkLength = Math.max(CHUNK_LENGTH, Math.ceil(length / MOST_CHUNKS));
  const chunks = chunkCount(result, chunkLength);
  const chunksOf = (all: Columns, index: number): Columns => all.map((words) => chunkOf(words, index, chunkLength));
  const readChunk = (task: CpuTask, index: number): Address[] => {
    const chunk = chunksOf(columns, index);
    const addresses = chunk.map((words) => task.read(words));
    task.call(wasm.elementsToKeys({ words: addresses[0], count: chunk[0].length, type }));
    return addresses;
  };
  const sortIntoResult = (task: CpuTask, from: Address[], index: number): void => {
    const chunk = chunkOf(result, index, chunkLength);
    const address = task.write(chunk);
    const to = columns.length > 1 ? [task.scratch(chunk.byteLength), address] : [address];
    sortColumns(task, to, from, chunk.length);
    if (columns.length === 1) task.call(wasm.keysToElements({ words: address, count: chunk.length, type }));
  };
  const work = SORT_COST * length;
  if (chunks <= 1) return pass.run(chunks, work, (task) => sortIntoResult(task, readChunk(task, 0), 0));

  const sorted = columns.map(() => viewAs(Uint32Array, pass.temporary(4 * length)));
  const runs = Array.from({ length: chunks }, (_, index) => chunksOf(sorted, index));
  await pass.run(chunks, work, (task, index) => {
    const to = runs[index].map((words) => task.write(words));
    sortColumns(task, to, readChunk(task, index), runs[index][0].length);
  });
  const runKeys = runs.map(([keys]) => keys);
  await pass.run(chunks, work, (task, index) => {
    const [starts, ends] = [index, index + 1].map((it) => cutRuns(runKeys, Math.min(length, it * chunkLength)));
    const piecesOf = (column: number): Uint32Array[] => runs.map((run, i) => run[column].subarray(starts[i], ends[i]));
    const from = columns.map((_, column) => readJoined(task, piecesOf(column)));
    sortIntoResult(task, from, index);
  });
}

function sortColumns(
  task: CpuTask,
  [toKeys, toValues = NULL_ADDRESS]: Address[],
  [keys, values = NULL_ADDRESS]: Address[],
  count: number,
): void {
  task.call(wasm.sortKeys({ toKeys, toValues, keys, values, count, tables: task.scratch(COUNTER_BYTES) }));
}

function readJoined(task: CpuTask, pieces: readonly Uint32Array[]): Address {
  const start = task.scratch(pieces.reduce((total, piece) => total + piece.byteLength, 0));
  let end = start;
  for (const piece of pieces) {
    if (piece.length > 0) task.call(wasm.copyBytes({ to: end, from: task.read(piece), byteLength: piece.byteLength }));
    end = offsetBy(end, piece.byteLength);
  }
  return start;
}

/** How many keys each sorted run has among the first `rank` of them all. Of equal keys, earlier runs' come first. */
function cutRuns(runs: readonly Uint32Array[], rank: number): number[] {
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const countsBelow = (key: number): number[] => runs.map((run) => countBelow(run, key));
  // Bit by bit, the key at that rank.
  let key = 0;
  for (let bit = 2 ** 31; bit >= 1; bit /= 2) if (sum(countsBelow(key + bit)) <= rank) key += bit;
  const below = countsBelow(key);
  let wanted = rank - sum(below);
  return countsBelow(key + 1).map((upTo, i) => {
    const equals = Math.min(wanted, upTo - below[i]);
    wanted -= equals;
    return below[i] + equals;
  });
}

function countBelow(run: Uint32Array, key: number): number {
  let low = 0;
  for (let high = run.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (run[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}
