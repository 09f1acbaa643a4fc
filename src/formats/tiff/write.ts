import { KilnError } from '../../core/errors.js';
import { bigEndian, type FilePart, joinParts, littleEndian } from '../bytes.js';
import { dataViewOf } from '../signatures.js';
import { childOf, type Directory, type Field, TAG, TYPE, TYPES } from './directory.js';

/** A directory, and the strips or tiles that it points to. */
export interface TiffPage {
  readonly directory: Directory;
  readonly blocks?: readonly Uint8Array[];
}

const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;
const LONGEST_FILE = 2 ** 32 - 1;
/** A maker's note that lay further in is moved, since all before it would be padding. */
const FURTHEST_NOTE = 2 ** 16;

/** Lays pages out afresh, so that the file holds nothing but what their directories name. */
export function writeTiff(pages: readonly TiffPage[], isLittleEndian: boolean): Uint8Array<ArrayBuffer> {
  const number = isLittleEndian ? littleEndian : bigEndian;
  const parts: FilePart[] = [];
  let end = HEADER_BYTES;

  /** Gives the part's offset. TIFF wants them even. */
  function place(part: FilePart): number {
    const start = end;
    parts.push(part, part.length % 2 ? [0] : []);
    end += part.length + (part.length % 2);
    if (end > LONGEST_FILE) throw new KilnError('too-large', 'a TIFF holds at most 4 GiB');
    return start;
  }

  function bytesOf({ type, values }: Field): Uint8Array {
    if (values instanceof Uint8Array) return values;
    const [scalar, size] = TYPES[type];
    const bytes = new Uint8Array(size * values.length);
    const view = dataViewOf(bytes);
    for (const [i, value] of values.entries()) view[`set${scalar as 'Uint32'}`](i * size, value, isLittleEndian);
    return bytes;
  }

  // Many makers' notes point into themselves by offsets from the start of the block, so the note stays where it was.
  const note = childOf(pages[0].directory, TAG.exif).get(TAG.makerNote) as Field | undefined;
  const noteAt = note?.offset ?? 0;
  const staysPut = note && noteAt >= HEADER_BYTES && noteAt < FURTHEST_NOTE;
  if (staysPut) place(joinParts([new Uint8Array(noteAt - HEADER_BYTES), bytesOf(note)]));

  /** Gives its offset, and the bytes that are to point to the next. */
  function placeDirectory(directory: Directory): [offset: number, link: Uint8Array] {
    const entries = [...directory]
      .sort(([a], [b]) => a - b)
      .flatMap(([tag, value]): FilePart[] => {
        const field = value instanceof Map ? longs([placeDirectory(value)[0]]) : value;
        const bytes = bytesOf(field);
        const count = field.values.length / TYPES[field.type][2];
        const content =
          bytes.length <= 4
            ? [...bytes, 0, 0, 0, 0].slice(0, 4)
            : number(staysPut && field === note ? noteAt : place(bytes), 4);
        return [number(tag, 2), number(field.type, 2), number(count, 4), content];
      });
    const table = joinParts([number(directory.size, 2), ...entries, number(0, 4)]);
    return [place(table), table.subarray(2 + ENTRY_BYTES * directory.size)];
  }

  const header = joinParts([isLittleEndian ? 'II' : 'MM', number(42, 2), number(0, 4)]);
  let link: Uint8Array = header.subarray(4);
  for (const { directory, blocks } of pages) {
    const own = new Map(directory);
    if (blocks) {
      const [offsets, lengths] = blockTagsOf(directory);
      own.set(offsets, longs(blocks.map(place))).set(lengths, longs(blocks.map(({ length }) => length)));
    }
    const [offset, next] = placeDirectory(own);
    link.set(number(offset, 4));
    link = next;
  }
  return joinParts([header, ...parts]);
}

export function blockTagsOf(directory: Directory): [offsets: number, lengths: number] {
  return directory.has(TAG.tileOffsets) ? [TAG.tileOffsets, TAG.tileBytes] : [TAG.stripOffsets, TAG.stripBytes];
}

export function longs(values: readonly number[]): Field {
  return { type: TYPE.long, values };
}
