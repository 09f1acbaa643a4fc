// IPTC's records, and the Photoshop resource that holds them in a JPEG.
import { bigEndian, bigEndianAt, type FilePart, hasText, joinParts } from '../bytes.js';
import type { XmpEdit } from './xmp.js';

const RESOURCE = '8BIM\x04\x04';
const [RECORD_START, APPLICATION] = [0x1c, 2];
/** Numbers in the application's record. */
const [LOCATION, ARTIST, COPYRIGHT, PREVIEW] = [[26, 27, 90, 92, 95, 100, 101], [80], [116], [200, 201, 202]];

export function iptcInResources(resources: Uint8Array): Uint8Array | undefined {
  for (let at = 0; hasText(resources, at, '8BIM'); ) {
    // The name and the content are each padded to an even length.
    const lengthAt = at + 6 + (((resources[at + 6] ?? 0) + 2) & ~1);
    const [start, length] = [lengthAt + 4, bigEndianAt(resources, lengthAt, 4)];
    if (hasText(resources, at, RESOURCE)) return resources.subarray(start, start + length);
    at = start + length + (length % 2);
  }
  return undefined;
}

export function resourceOfIptc(records: Uint8Array): FilePart[] {
  return [RESOURCE, [0, 0], bigEndian(records.length, 4), records, records.length % 2 ? [0] : []];
}

export function editIptc(records: Uint8Array, { keepsLocation, artist, copyright }: XmpEdit): Uint8Array {
  const unwanted = [
    PREVIEW,
    keepsLocation ? [] : LOCATION,
    artist === undefined ? [] : ARTIST,
    copyright === undefined ? [] : COPYRIGHT,
  ].flat();
  const kept: Uint8Array[] = [];
  // A length with its top bit set belongs to a preview, which comes last.
  for (let at = 0; records[at] === RECORD_START && records[at + 3] < 0x80; ) {
    const end = at + 5 + bigEndianAt(records, at + 3, 2);
    if (records[at + 1] !== APPLICATION || !unwanted.includes(records[at + 2])) kept.push(records.subarray(at, end));
    at = end;
  }
  return joinParts(kept);
}
