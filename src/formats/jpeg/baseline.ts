// Takes a baseline JPEG of one scan apart, as an encoder has just written it, and joins several into a taller one.
import { bigEndian, bigEndianAt, type FilePart } from '../bytes.js';
import { type HuffmanTable, readTable, writeTable } from './huffman.js';
import { headerSegmentsOf, isFrame, jpegSegment, MARKER } from './markers.js';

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
  const all = headerSegmentsOf(file);
  const segments = all.filter(({ marker }) => marker !== MARKER.table);
  const tables: HuffmanTable[] = [];
  for (const [number, table] of all
    .filter(({ marker }) => marker === MARKER.table)
    .map(({ body }) => readTable(body))) {
    tables[number] = table;
  }
  const { body: frame } = segments.find(isFrame) as Segment;
  const [height, width, components] = [bigEndianAt(frame, 1, 2), bigEndianAt(frame, 3, 2), frame[5]];
  const [across, down] = components === 1 ? [1, 1] : [frame[7] >> 4, frame[7] & 15];
  const units = Math.ceil(width / (8 * across)) * Math.ceil(height / (8 * down));
  const lumaBlocks = across * down;
  return {
    segments,
    tables,
    scan: file.subarray(all[all.length - 1].end, -2),
    units,
    lumaBlocks,
    unitBlocks: lumaBlocks + components - 1,
  };
}

/** The parts of a file in which `scans` follow each other downwards. All but the last have as many units as `first`. */
export function joinJpeg(
  first: BaselineJpeg,
  height: number,
  tables: readonly HuffmanTable[],
  scans: readonly Uint8Array[],
): FilePart[] {
  const header = first.segments.flatMap(({ marker, body }) => {
    if (isFrame({ marker })) return jpegSegment(marker, [body[0]], bigEndian(height, 2), body.subarray(3));
    if (marker !== MARKER.scan) return jpegSegment(marker, body);
    return [
      ...tables.flatMap((table, number) => jpegSegment(MARKER.table, writeTable(number, table))),
      ...jpegSegment(MARKER.restartInterval, bigEndian(first.units, 2)),
      ...jpegSegment(marker, body),
    ];
  });
  const after = (i: number): number => (i === scans.length - 1 ? MARKER.end : MARKER.restart + (i % 8));
  return [[0xff, MARKER.start], ...header, ...scans.flatMap((scan, i) => [scan, [0xff, after(i)]])];
}
