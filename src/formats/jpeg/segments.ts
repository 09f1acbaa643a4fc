// Takes a baseline JPEG of one scan apart, as an encoder has just written it, and joins several into a taller one.
import { type HuffmanTable, readTable, writeTable } from './huffman.js';

const [FRAME, TABLE, RESTART, START, END, SCAN, RESTART_INTERVAL] = [0xc0, 0xc4, 0xd0, 0xd8, 0xd9, 0xda, 0xdd];

interface Segment {
  readonly marker: number;
  readonly body: Uint8Array;
}

export interface BaselineJpeg {
  /** Up to the scan's header, less the Huffman tables. */
  readonly segments: readonly Segment[];
  /** By their numbers. */
  readonly tables: readonly HuffmanTable[];
  readonly scan: Uint8Array;
  /** A scan is units of `unitBlocks` blocks, of which the first `lumaBlocks` are luma's. */
  readonly units: number;
  readonly unitBlocks: number;
  readonly lumaBlocks: number;
}

export function splitJpeg(file: Uint8Array): BaselineJpeg {
  const segments: Segment[] = [];
  const tables: HuffmanTable[] = [];
  let at = 2;
  while (segments.at(-1)?.marker !== SCAN) {
    const [marker, end] = [file[at + 1], at + 2 + wordAt(file, at + 2)];
    const body = file.subarray(at + 4, end);
    if (marker === TABLE) {
      const [number, table] = readTable(body);
      tables[number] = table;
    } else segments.push({ marker, body });
    at = end;
  }
  // Very low qualities have 16-bit quantisers, and with them the next kind of frame.
  const { body: frame } = segments.find(({ marker }) => marker === FRAME || marker === FRAME + 1) as Segment;
  const [height, width, components] = [wordAt(frame, 1), wordAt(frame, 3), frame[5]];
  const [across, down] = components === 1 ? [1, 1] : [frame[7] >> 4, frame[7] & 15];
  const units = Math.ceil(width / (8 * across)) * Math.ceil(height / (8 * down));
  const lumaBlocks = across * down;
  return { segments, tables, scan: file.subarray(at, -2), units, lumaBlocks, unitBlocks: lumaBlocks + components - 1 };
}

/** The parts of a file in which `scans` follow each other downwards. All but the last have as many units as `first`. */
export function joinJpeg(
  first: BaselineJpeg,
  height: number,
  tables: readonly HuffmanTable[],
  scans: readonly Uint8Array[],
): Uint8Array[] {
  const segments = first.segments.flatMap(({ marker, body }): Segment[] => {
    if (marker === FRAME || marker === FRAME + 1) {
      return [{ marker, body: Uint8Array.of(body[0], ...bytesOfWord(height), ...body.subarray(3)) }];
    }
    if (marker !== SCAN) return [{ marker, body }];
    return [
      ...tables.map((table, number) => ({ marker: TABLE, body: writeTable(number, table) })),
      { marker: RESTART_INTERVAL, body: Uint8Array.from(bytesOfWord(first.units)) },
      { marker, body },
    ];
  });
  return [
    Uint8Array.of(0xff, START),
    ...segments.flatMap(({ marker, body }) => [Uint8Array.of(0xff, marker, ...bytesOfWord(2 + body.length)), body]),
    ...scans.flatMap((scan, i) => [scan, Uint8Array.of(0xff, i === scans.length - 1 ? END : RESTART + (i % 8))]),
  ];
}

function wordAt(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}

function bytesOfWord(word: number): number[] {
  return [word >> 8, word & 0xff];
}
