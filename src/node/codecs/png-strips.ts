// Deflates a PNG's rows in strips. A kernel filters each strip on this thread, and zlib deflates the strips side by side.
// Each ends on a whole byte, so together they are one stream. A sample of each strip shows which method suits it.
import { promisify } from 'node:util';
import { constants, deflateRaw } from 'node:zlib';
import { roundUp } from '../../core/memory.js';
import type { Picture } from '../../core/pixels.js';
import * as wasm from '../../generated/entries.js';
import { offsetBy } from '../../graph/cpu-pass.js';
import { mapStrips, rowsOf, runKernels } from './strips.js';

const STRIP_BYTES = 2 ** 20;
const SAMPLE_BYTES = 2 ** 14;
/** A picture this small is its own sample, and takes the smallest method however slow that is. */
const SMALL_BYTES = 2 ** 17;

/** Rows that shrink to this share have long matches, so a longer search takes little time and finds much. */
const REPETITIVE = 0.05;
/** Rows that stay over this share are a photo's. Its matches are short, and a long search gains about 1%. */
const PHOTOGRAPHIC = 0.1;

interface Method {
  /** Rows are filtered. Without that, they are stored as they are. */
  readonly predicts: boolean;
  readonly strategy: number;
  /** Searching for matches takes several times as long as run lengths do, so it has to save this much more. */
  readonly handicap: number;
}

/** For photographs; for gradients and drawings; and for screenshots, text and palettes. */
const METHODS: readonly Method[] = [
  { predicts: true, strategy: constants.Z_RLE, handicap: 1 },
  { predicts: true, strategy: constants.Z_DEFAULT_STRATEGY, handicap: 1.2 },
  { predicts: false, strategy: constants.Z_DEFAULT_STRATEGY, handicap: 1.2 },
];

/** From this effort up, every method is tried on all of a strip. */
const THOROUGH = 8;
const ADLER_BASE = 65521;

const deflate = promisify(deflateRaw);

export interface Strip {
  readonly deflated: Uint8Array;
  /** Of the filtered rows: their length, and Adler-32's sums. */
  readonly length: number;
  readonly sums: Uint32Array;
}

/** `finish` takes each strip as soon as it is done, while others are still under way. */
export function deflateStrips<T>(
  picture: Picture,
  effort: number | undefined,
  finish: (strip: Strip) => T,
): Promise<T[]> {
  const rows = stripRowsOf(picture);
  return mapStrips(picture, rows, async (top) => {
    const height = Math.min(rows, picture.height - top);
    const { method, strip, isWhole } = await bestTrial(picture, top, height, effort);
    const level = levelOf(effort) ?? levelFor(strip);
    return finish(isWhole ? strip : await compress(picture, top, height, method, level));
  });
}

/** About how many bytes the strips would take, by their trials. */
export async function estimateDeflated(picture: Picture): Promise<number> {
  const rows = stripRowsOf(picture);
  const sizes = await mapStrips(picture, rows, async (top) => {
    const height = Math.min(rows, picture.height - top);
    const { strip } = await bestTrial(picture, top, height);
    return (strip.deflated.length * height * (1 + rowBytesOf(picture))) / strip.length;
  });
  return sizes.reduce((total, size) => total + size);
}

function stripRowsOf(picture: Picture): number {
  return Math.ceil(STRIP_BYTES / rowBytesOf(picture));
}

function levelOf(effort: number | undefined): number | undefined {
  return effort === undefined ? undefined : Math.max(1, Math.min(9, effort + 1));
}

function levelFor(trial: Strip): number {
  const share = trial.deflated.length / trial.length;
  return share < REPETITIVE ? 7 : share < PHOTOGRAPHIC ? 6 : 4;
}

export function storedChannels({ gray, opaque }: Picture): number {
  return (gray ? 1 : 3) + (opaque ? 0 : 1);
}

function rowBytesOf(picture: Picture): number {
  return picture.width * storedChannels(picture) * picture.data.BYTES_PER_ELEMENT;
}

/** Tries each method on the middle of some rows. */
async function bestTrial(
  picture: Picture,
  top: number,
  height: number,
  effort?: number,
): Promise<{ method: Method; strip: Strip; isWhole: boolean }> {
  const isSmall = picture.height * rowBytesOf(picture) <= SMALL_BYTES || (effort ?? 0) >= THOROUGH;
  const rows = isSmall ? height : Math.min(height, Math.ceil(SAMPLE_BYTES / rowBytesOf(picture)));
  const trials = await Promise.all(
    METHODS.map(async (method) => {
      const strip = await compress(picture, top + ((height - rows) >> 1), rows, method, levelOf(effort));
      return { method, strip, isWhole: rows === height, cost: strip.deflated.length * (isSmall ? 1 : method.handicap) };
    }),
  );
  return trials.reduce((best, trial) => (trial.cost < best.cost ? trial : best));
}

async function compress(
  picture: Picture,
  top: number,
  rows: number,
  { predicts, strategy }: Method,
  level = 6,
): Promise<Strip> {
  const { width, channels: fromChannels, data } = picture;
  const rowBytes = rowBytesOf(picture);
  const filtered = Buffer.allocUnsafe(rows * (1 + rowBytes));
  const sums = new Uint32Array(2);
  await runKernels((task) => {
    const pitch = 16 + roundUp(rowBytes, 16) + 16;
    const packed = task.scratch(pitch * (1 + rows));
    const layout = {
      pitch,
      toChannels: storedChannels(picture),
      fromChannels,
      sampleBytes: data.BYTES_PER_ELEMENT,
      width,
    };
    const above = top > 0 ? rowsOf(picture, top - 1, 1).data : new Uint8Array(data.byteLength / picture.height);
    task.call(wasm.packRows({ ...layout, to: packed, from: task.read(above), rows: 1 }));
    task.call(
      wasm.packRows({ ...layout, to: offsetBy(packed, pitch), from: task.read(rowsOf(picture, top, rows).data), rows }),
    );
    const to = task.write(filtered);
    task.call(wasm.filterRows({ to, from: packed, pitch, rowBytes, pixelBytes: rowBytes / width, rows, predicts }));
    task.call(wasm.adlerSums({ sums: task.write(sums), from: to, length: filtered.length }));
  });
  // One chunk holds all the output, so zlib comes back to this thread only once.
  const chunkSize = filtered.length + (filtered.length >> 6) + 64;
  const deflated = await deflate(filtered, { strategy, level, chunkSize, finishFlush: constants.Z_SYNC_FLUSH });
  return { deflated, length: filtered.length, sums };
}

export function adlerOf(strips: readonly Strip[]): number[] {
  let [plain, weighted] = [1, 0];
  for (const { length, sums } of strips) {
    weighted = (weighted + plain * length + sums[1]) % ADLER_BASE;
    plain = (plain + sums[0]) % ADLER_BASE;
  }
  return [weighted >> 8, weighted & 0xff, plain >> 8, plain & 0xff];
}
