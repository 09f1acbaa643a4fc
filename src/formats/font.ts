// TrueType and OpenType files, as far as their list of tables.
import { KilnError } from '../core/errors.js';
import { damagedFile } from './file-checks.js';

const SIGNATURES = ['\0\x01\0\0', 'true', 'OTTO', 'ttcf'];
const HEADER_BYTES = 12;
const RECORD_BYTES = 16;

const tagAt = (bytes: Uint8Array, at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));

/** Where each table's record lies, by its tag. Of a collection, they are those of the first font. */
function tableRecordsOf(bytes: Uint8Array): Map<string, number> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = tagAt(bytes, 0) === 'ttcf' ? view.getUint32(HEADER_BYTES) : 0;
  const records = new Map<string, number>();
  for (let i = 0; i < view.getUint16(start + 4); i++) {
    const at = start + HEADER_BYTES + i * RECORD_BYTES;
    if (view.getUint32(at + 8) + view.getUint32(at + 12) > bytes.length) throw new RangeError();
    records.set(tagAt(bytes, at), at);
  }
  return records;
}

export function checkFont(bytes: Uint8Array, name: string): void {
  const signature = tagAt(bytes, 0);
  if (!SIGNATURES.includes(signature)) {
    const kind = signature.startsWith('wOF') ? 'is WOFF, which Kiln cannot read' : 'is not a font';
    throw new KilnError('unsupported-format', `${name} ${kind}: expected TrueType or OpenType`);
  }
  let records: Map<string, number>;
  try {
    records = tableRecordsOf(bytes);
  } catch {
    throw damagedFile(name, 'it ends before its tables do');
  }
  const lacking = ['cmap', 'head', 'name'].find((tag) => !records.has(tag));
  if (lacking) throw damagedFile(name, `it has no ${lacking} table`);
}

/** The family, the full name and the PostScript name. */
const NAME_IDS = [1, 4, 6];
/** The platform, encoding and language of UTF-16 in English. */
const WINDOWS_ENGLISH = [3, 1, 0x409];

/** A copy of a checked font, with a table of names that has only `family`. */
export function renamedFont(bytes: Uint8Array, family: string): Uint8Array {
  const records = NAME_IDS.flatMap((id) => [...WINDOWS_ENGLISH, id, 2 * family.length, 0]);
  const table = [
    0,
    NAME_IDS.length,
    6 + 2 * records.length,
    ...records,
    ...Array.from(family, (it) => it.charCodeAt(0)),
  ];
  const start = 4 * Math.ceil(bytes.length / 4);
  const copy = new Uint8Array(start + 2 * table.length);
  copy.set(bytes);
  const view = new DataView(copy.buffer);
  for (const [i, word] of table.entries()) view.setUint16(start + 2 * i, word);
  const record = tableRecordsOf(bytes).get('name') as number;
  view.setUint32(record + 8, start);
  view.setUint32(record + 12, 2 * table.length);
  return copy;
}
