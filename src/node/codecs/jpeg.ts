// Encodes a JPEG's strips side by side, and joins them with restart markers, which changes no pixel. Strips must share
// their Huffman tables, so they are written in the standard ones. Tables that are fitted to the whole picture then take
// their place where that saves enough.
import { setImmediate } from 'node:timers/promises';
import { roundUp } from '../../core/memory.js';
import type { Picture } from '../../core/pixels.js';
import { joinParts } from '../../formats/bytes.js';
import { type BaselineJpeg, joinJpeg, splitJpeg } from '../../formats/jpeg/baseline.js';
import { bestTable, codesOf, type HuffmanTable, lookupsOf } from '../../formats/jpeg/huffman.js';
import * as wasm from '../../generated/entries.js';
import type { Address, CpuTask } from '../../graph/cpu-pass.js';
import { mapStrips, rowsOf, runKernels } from './strips.js';

/** A strip of the widest JPEG then still has fewer units than a restart interval can hold. */
const STRIP_PIXELS = 2 ** 19;
export const FEWEST_STRIPPED_PIXELS = 2 * STRIP_PIXELS;
/** The height of a unit, with chroma at half the resolution. */
const UNIT_ROWS = 16;
/** Smooth pictures and drawings save far more, and their scans are short, so they are also the quickest to refit. */
const LEAST_SAVING = 0.05;
/** The saving is judged on one strip in this many. */
const SAMPLED = 6;

export async function encodeJpegInStrips(
  picture: Picture,
  encodeStrip: (strip: Picture) => Promise<Uint8Array>,
  mayRefit: boolean,
): Promise<Uint8Array<ArrayBuffer>> {
  const rows = roundUp(STRIP_PIXELS / picture.width, UNIT_ROWS);
  const samples: Uint32Array[] = [];
  const strips = await mapStrips(picture, rows, async (top) => {
    const strip = splitJpeg(await encodeStrip(rowsOf(picture, top, rows)));
    if (mayRefit && (top / rows) % SAMPLED === 1) samples.push(await countSymbols(strip));
    return strip;
  });
  const [first] = strips;
  const sample = totalOf(samples);
  const pays = mayRefit && bitsOf(sample, tablesFor(first, sample)) < (1 - LEAST_SAVING) * bitsOf(sample, first.tables);
  const { tables, scans } = pays
    ? await refit(strips)
    : { tables: first.tables, scans: strips.map(({ scan }) => scan) };
  return joinParts(joinJpeg(first, picture.height, tables, scans));
}

async function refit(strips: readonly BaselineJpeg[]): Promise<{ tables: HuffmanTable[]; scans: Uint8Array[] }> {
  const counts: Uint32Array[] = [];
  for (const strip of strips) counts.push(await setImmediate(strip).then(countSymbols));
  const tables = tablesFor(strips[0], totalOf(counts));
  const codes = codesOf(tables);
  const scans: Uint8Array[] = [];
  for (const [i, strip] of strips.entries()) {
    // At worst a zero is stuffed after every byte.
    const room = Buffer.allocUnsafe(4 + 2 * Math.ceil(bitsOf(counts[i], tables) / 8));
    await setImmediate();
    await runKernels((task) =>
      task.call(wasm.recodeScan({ ...place(task, strip), codes: task.read(codes), to: task.write(room) })),
    );
    scans.push(room.subarray(4, 4 + room.readUInt32LE(0)));
  }
  return { tables, scans };
}

/** 256 counts for each table. */
async function countSymbols(strip: BaselineJpeg): Promise<Uint32Array> {
  const counts = new Uint32Array(4 * 256);
  await runKernels((task) => task.call(wasm.countSymbols({ ...place(task, strip), counts: task.write(counts) })));
  return counts;
}

function totalOf(counts: readonly Uint32Array[]): Float64Array {
  const total = new Float64Array(4 * 256);
  for (const part of counts) for (let i = 0; i < total.length; i++) total[i] += part[i];
  return total;
}

function tablesFor({ tables }: BaselineJpeg, counts: Float64Array): HuffmanTable[] {
  return tables.map((_, number) => bestTable(counts.subarray(256 * number, 256 * (number + 1))));
}

/** Gives the arguments by which a kernel walks a strip's scan. */
function place(
  task: CpuTask,
  { scan: stuffed, tables, units, unitBlocks, lumaBlocks }: BaselineJpeg,
): { scan: Address; lookups: Address; blocks: number; unitBlocks: number; lumaBlocks: number } {
  const scan = task.read(stuffed);
  task.call(wasm.unstuffScan({ scan, length: stuffed.length }));
  return { scan, lookups: task.read(lookupsOf(tables)), blocks: units * unitBlocks, unitBlocks, lumaBlocks };
}

/** The length of a scan in these tables. A symbol's low half says how many bits of value follow its code. */
function bitsOf(counts: ArrayLike<number>, tables: readonly HuffmanTable[]): number {
  let bits = 0;
  for (const [number, table] of tables.entries()) {
    for (const { symbol, length } of table) bits += counts[256 * number + symbol] * (length + (symbol & 15));
  }
  return bits;
}
