import { bigEndian, type FilePart, hasText, joinParts, lengthOf, utf8 } from '../bytes.js';
import type { CodePoints, Tags } from '../header.js';
import {
  associationsIn,
  type Box,
  box,
  boxesIn,
  contentOf,
  FULL_BOX,
  FULL_RANGE,
  itemsIn,
  locationsIn,
  primaryIdIn,
} from './boxes.js';

const NO_FLAGS = [0, 0, 0, 0];
const BT601_MATRIX = 6;
const short = (value: number): number[] => bigEndian(value, 2);
const long = (value: number): number[] => bigEndian(value, 4);

/** For a file that an encoder has just written: it has no tags, its boxes are in their first versions, and `meta` precedes the data. */
export function tagAvif(file: Uint8Array, { exif, xmp, profile, codePoints }: Tags): Uint8Array<ArrayBuffer> {
  const old = contentOf(boxesIn(file), 'meta') as Uint8Array;
  const meta = boxesIn(old.subarray(FULL_BOX));
  const [primary, items] = [primaryIdIn(meta) as number, itemsIn(meta)];
  const added = [
    ...(exif ? [{ description: 'Exif\0', data: joinParts([long(0), exif]) }] : []),
    ...(xmp ? [{ description: 'mime\0application/rdf+xml\0', data: utf8(xmp) }] : []),
  ].map((item, i) => ({ ...item, id: Math.max(...items.map(({ id }) => id)) + 1 + i }));

  /** All data moves by as much as `meta` grows. That of the new items follows the old file, in a box of its own. */
  function metaFor(growth: number): FilePart[] {
    let end = file.length + 8;
    const appended = added.map(({ id, data: { length } }) => {
      end += length;
      return { id, extents: [[end - length, length]] };
    });
    const locations = [...locationsIn(meta), ...appended].map(({ id, extents }) => [
      ...[id, 0, extents.length].flatMap(short),
      ...extents.flatMap(([offset, length]) => [offset + growth, length].flatMap(long)),
    ]);
    const entries = added.flatMap(({ id, description }) => box('infe', [2, 0, 0, 0], short(id), short(0), description));
    const references = added.flatMap(({ id }) => box('cdsc', short(id), short(1), short(primary)));
    const contents = new Map<string, FilePart[]>(meta.map(({ type, content }) => [type, [content]]));
    // Offsets and lengths take 4 bytes each, and there is no base.
    contents.set('iloc', [NO_FLAGS, [0x44, 0], short(locations.length), ...locations]);
    contents.set('iinf', [
      NO_FLAGS,
      short(items.length + added.length),
      (contentOf(meta, 'iinf') as Uint8Array).subarray(FULL_BOX + 2),
      ...entries,
    ]);
    if (added.length > 0) contents.set('iref', [contentOf(meta, 'iref') ?? NO_FLAGS, ...references]);
    if (profile) contents.set('iprp', withColors(meta, primary, profile, codePoints));
    return box('meta', NO_FLAGS, ...[...contents].flatMap(([type, content]) => box(type, ...content)));
  }

  const start = old.byteOffset - file.byteOffset - 8;
  const growth = lengthOf(metaFor(0)) - 8 - old.length;
  const data = added.length > 0 ? box('mdat', ...added.map((item) => item.data)) : [];
  return joinParts([file.subarray(0, start), ...metaFor(growth), file.subarray(start + 8 + old.length), ...data]);
}

function withColors(meta: readonly Box[], primary: number, profile: Uint8Array, codePoints?: CodePoints): FilePart[] {
  const properties = Uint8Array.from(contentOf(meta, 'iprp', 'ipco') as Uint8Array);
  const boxes = boxesIn(properties);
  const added = [box('colr', 'prof', profile)];
  if (codePoints) {
    // The encoder states its matrix only where that is not the usual one.
    const points = [codePoints.primaries, codePoints.transfer].flatMap(short);
    const stated = boxes.find(({ type, content }) => type === 'colr' && hasText(content, 0, 'nclx'));
    if (stated) stated.content.set(points, 4);
    else added.push(box('colr', 'nclx', points, short(BT601_MATRIX), [FULL_RANGE]));
  }
  const associations = associationsIn(meta);
  associations.get(primary)?.push(...added.map((_, i) => boxes.length + 1 + i));
  const lists = [...associations].map(([id, places]) => [
    ...short(id),
    places.length,
    ...places.map((it) => (it < 0 ? 128 - it : it)),
  ]);
  return [...box('ipco', properties, ...added.flat()), ...box('ipma', NO_FLAGS, long(lists.length), ...lists)];
}
