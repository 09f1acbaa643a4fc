import { bigEndian, bigEndianAt, type FilePart, lengthOf } from '../bytes.js';

// biome-ignore format: a line for each family
export const MARKER = {
  baseline: 0xc0, extended: 0xc1, table: 0xc4, restart: 0xd0, start: 0xd8, end: 0xd9, scan: 0xda, restartInterval: 0xdd,
  jfif: 0xe0, exifOrXmp: 0xe1, profile: 0xe2, photoshop: 0xed, adobe: 0xee,
} as const;

export const LONGEST_BODY = 65533;

export interface JpegSegment {
  readonly marker: number;
  /** Where the marker starts, and where the body ends. */
  readonly start: number;
  readonly end: number;
  readonly body: Uint8Array;
}

/** Up to the end marker. Like a decoder, it passes over what lies between segments: a scan's data, or junk. */
export function* segmentsOf(file: Uint8Array): Generator<JpegSegment> {
  for (let start = file.indexOf(0xff, 2); start >= 0 && start + 1 < file.length; ) {
    const marker = file[start + 1];
    let end = start + 1;
    if (marker > 1 && marker < 0xff) {
      const standsAlone = marker >= MARKER.restart && marker <= MARKER.end;
      end = start + 2 + (standsAlone ? 0 : Math.max(2, bigEndianAt(file, start + 2, 2)));
      yield { marker, start, end, body: file.subarray(start + 4, end) };
      if (marker === MARKER.end) return;
    }
    start = file.indexOf(0xff, end);
  }
}

/** Up to the first scan's header, which is the last of them. */
export function headerSegmentsOf(file: Uint8Array): JpegSegment[] {
  const segments: JpegSegment[] = [];
  for (const segment of segmentsOf(file)) {
    segments.push(segment);
    if (segment.marker === MARKER.scan) break;
  }
  return segments;
}

/** Three markers among the frames' are tables. */
export function isFrame({ marker }: { marker: number }): boolean {
  return marker >> 4 === 0xc && (marker % 4 !== 0 || marker === MARKER.baseline);
}

export function jpegSegment(marker: number, ...body: FilePart[]): FilePart[] {
  return [[0xff, marker], bigEndian(2 + lengthOf(body), 2), ...body];
}
