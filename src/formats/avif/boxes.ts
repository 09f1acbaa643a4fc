// The boxes of an AVIF or HEIC file, and the items that its `meta` box lists: pictures, their alpha, and metadata.
import { bigEndian, bigEndianAt, type FilePart, lengthOf, textAt } from '../bytes.js';

export interface Box {
  readonly type: string;
  readonly content: Uint8Array;
}

export interface HeifItem {
  readonly id: number;
  /** Such as `av01`, `Exif` or `mime`. */
  readonly type: string;
  /** For `mime`, this has the content's type. */
  readonly description: string;
}

export interface ItemLocation {
  readonly id: number;
  /** The offsets count from the `idat` box, and not from the file's start. */
  readonly isInMeta: boolean;
  readonly extents: readonly (readonly [offset: number, length: number])[];
}

/** A full box starts with its version and three bytes of flags. */
export const FULL_BOX = 4;
/** In the last byte of an `nclx` colour box. */
export const FULL_RANGE = 0x80;
/** An extent can take no bytes to list, so only this bounds the time. */
const MOST_EXTENTS = 16;

export function boxesIn(bytes: Uint8Array = new Uint8Array()): Box[] {
  const boxes: Box[] = [];
  for (let at = 0; at + 8 <= bytes.length; ) {
    // A length of 0 reaches to the end, and one of 1 is followed by the real one.
    const short = bigEndianAt(bytes, at, 4);
    const [head, length] = short === 1 ? [16, bigEndianAt(bytes, at + 8, 8)] : [8, short || bytes.length];
    boxes.push({ type: textAt(bytes, at + 4, 4), content: bytes.subarray(at + head, at + length) });
    at += Math.max(head, length);
  }
  return boxes;
}

/** The content of the first box of that type or, with more types, of the box inside it, and so on. */
export function contentOf(boxes: readonly Box[], type: string, ...inner: string[]): Uint8Array | undefined {
  const content = boxes.find((box) => box.type === type)?.content;
  return inner.length > 0 ? contentOf(boxesIn(content), ...(inner as [string])) : content;
}

export function box(type: string, ...content: FilePart[]): FilePart[] {
  return [bigEndian(8 + lengthOf(content), 4), type, ...content];
}

/** Reads the numbers of a full box in turn. */
function cursorOn(content: Uint8Array): { next(length: number): number; isDone(): boolean } {
  let at = FULL_BOX;
  return {
    next(length) {
      at += length;
      return bigEndianAt(content, at - length, length);
    },
    isDone: () => at >= content.length,
  };
}

export function primaryIdIn(meta: readonly Box[]): number | undefined {
  const content = contentOf(meta, 'pitm');
  return content && cursorOn(content).next(content[0] ? 4 : 2);
}

export function itemsIn(meta: readonly Box[]): HeifItem[] {
  const list = contentOf(meta, 'iinf');
  return boxesIn(list?.subarray(FULL_BOX + (list[0] ? 4 : 2))).map(({ content }) => {
    const idBytes = content[0] > 2 ? 4 : 2;
    const typeAt = FULL_BOX + idBytes + 2;
    return {
      id: bigEndianAt(content, FULL_BOX, idBytes),
      type: textAt(content, typeAt, 4),
      description: textAt(content, typeAt + 4, 256),
    };
  });
}

export function locationsIn(meta: readonly Box[]): ItemLocation[] {
  const content = contentOf(meta, 'iloc') ?? new Uint8Array();
  const [version] = content;
  const { next, isDone } = cursorOn(content);
  const [offsetBytes, lengthBytes, baseBytes, indexBytes] = [next(1), next(1)].flatMap((pair) => [
    pair >> 4,
    pair & 15,
  ]);
  const idBytes = version < 2 ? 2 : 4;
  const locations: ItemLocation[] = [];
  for (let count = next(idBytes); count > 0 && !isDone(); count--) {
    const [id, method, , base] = [next(idBytes), version ? next(2) & 15 : 0, next(2), next(baseBytes)];
    const extents = Array.from({ length: Math.min(next(2), MOST_EXTENTS) }, () => {
      next(version ? indexBytes : 0);
      return [base + next(offsetBytes), next(lengthBytes)] as const;
    });
    locations.push({ id, isInMeta: method === 1, extents });
  }
  return locations;
}

/** For each item, its properties' places in `ipco`, from 1. Those that a reader must understand are negative. */
export function associationsIn(meta: readonly Box[]): Map<number, number[]> {
  const content = contentOf(meta, 'iprp', 'ipma') ?? new Uint8Array();
  const { next, isDone } = cursorOn(content);
  const [idBytes, placeBytes] = [content[0] ? 4 : 2, content[3] & 1 ? 2 : 1];
  const essential = 2 ** (8 * placeBytes - 1);
  const associations = new Map<number, number[]>();
  for (let count = next(4); count > 0 && !isDone(); count--) {
    const id = next(idBytes);
    const places = Array.from({ length: next(1) }, () => next(placeBytes));
    associations.set(
      id,
      places.map((place) => (place < essential ? place : essential - place)),
    );
  }
  return associations;
}
